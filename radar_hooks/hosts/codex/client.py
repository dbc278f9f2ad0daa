"""Start Codex against a mock of OpenAI's Responses API."""

import json

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.client_setup import ClientSetup, Launch, Reply, named_events
from radar_hooks.hosts.settings.settings_file import readable_values
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import object_field


def _launch(host: HostSpec, url: str, folder: str) -> Launch:
    provider = (
        f'{{name="mock", base_url="{url}/v1", env_key="RADAR_MOCK_KEY", '
        'wire_api="responses", request_max_retries=0}'
    )
    options = ["-c", 'model_provider="radar_mock"', "-c", f"model_providers.radar_mock={provider}"]
    for server in object_field(readable_values(host.mcp_file), "mcp_servers"):
        options += ["-c", f"mcp_servers.{server}.enabled=false"]
    arguments = ["exec", "--skip-git-repo-check", "--ephemeral", *options, "-"]
    return Launch(arguments, {"RADAR_MOCK_KEY": "dummy"})


def _item(reply: Reply, call: str) -> Json:
    if isinstance(reply, str):
        content = [{"type": "output_text", "text": reply}]
        return {"type": "message", "role": "assistant", "id": call, "content": content}
    if isinstance(reply.input, str):
        return {
            "type": "custom_tool_call",
            "call_id": call,
            "name": reply.name,
            "input": reply.input,
        }
    namespace, _, name = reply.name.rpartition(".")
    arguments = json.dumps(reply.input)
    item = {"type": "function_call", "call_id": call, "name": name, "arguments": arguments}
    if namespace:
        item["namespace"] = namespace
    return item


def _stream(reply: Reply, call: str) -> str:
    usage = {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}
    return named_events(
        {
            "response.created": {"response": {"id": call}},
            "response.output_item.done": {"item": _item(reply, call)},
            "response.completed": {"response": {"id": call, "usage": usage}},
        }
    )


SETUP = ClientSetup(launch=_launch, model_path="/responses", stream=_stream)
