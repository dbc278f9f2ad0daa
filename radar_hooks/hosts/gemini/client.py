"""Start Gemini CLI against a mock of the Gemini API."""

import json
import os

from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import local
from radar_hooks.hosts.client_setup import ClientSetup, Launch, Reply
from radar_hooks.hosts.spec import HostSpec


def _launch(host: HostSpec, url: str, folder: str) -> Launch:
    # The folder's settings beat the user's, whose sign-in would send the probe to the real service.
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    local.write_json(os.path.join(folder, ".gemini", "settings.json"), settings)
    # Gemini loads the first such file that it finds, and the user's may name a provider.
    local.write_bytes(os.path.join(folder, ".gemini", ".env"), b"")
    variables = {
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }
    only_ours = f"--allowed-mcp-server-names={host.layout.server_name(host)}"
    return Launch(["-m", "gemini-2.5-flash", only_ours], variables)


def _stream(reply: Reply, call: str) -> str:
    part: Json
    if isinstance(reply, str):
        part = {"text": reply}
    else:
        part = {"functionCall": {"name": reply.name, "args": reply.input}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 1, "totalTokenCount": 11}
    return f"data: {json.dumps({'candidates': [candidate], 'usageMetadata': usage})}\n\n"


SETUP = ClientSetup(
    launch=_launch,
    model_path=":streamGenerateContent",
    stream=_stream,
    token_count=("countTokens", {"totalTokens": 10}),
    harmless_variables=("GEMINI_FORCE_FILE_STORAGE",),
)
