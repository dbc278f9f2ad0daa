import json
import sys
from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.client_setup import Launch, ToolCall
from support.clients import Client
from support.drivers.base import Driver

_ONLINE_FEATURES = (
    "plugins remote_plugin apps daemon_auto_start daemon_updates in_app_updates "
    "api_key_model_discovery unbounded_connection_retries"
)
_CONFIG = """\
# mine
model = "gpt-5.5"
check_for_update_on_startup = false
analytics = { enabled = false }
otel = { metrics_exporter = "none" }

[features]
"""
_LIST_HOOKS = """
import json, pathlib
from radar_hooks.hosts.codex.checks import list_hooks
print(json.dumps(list_hooks(pathlib.Path.cwd())))
"""
_EXEC = ("exec", "--skip-git-repo-check")


class Codex(Driver):
    program = "@openai/codex-linux-*/vendor/*/bin/codex"
    permissive = (*_EXEC, "-s", "danger-full-access", "-")
    default = (*_EXEC, "-")
    publishing = (*_EXEC, "-s", "workspace-write", "-")
    continuing = (*_EXEC, "resume", "--last", "-")
    asks_before_writing = False  # not before a tool that only adds text

    def settings(self) -> dict[str, str]:
        features = "".join(f"{feature} = false\n" for feature in _ONLINE_FEATURES.split())
        return {".codex/config.toml": _CONFIG + features}

    def to_mock(self, url: str, home: Path) -> Launch:
        provider = (
            f'model_providers.mock={{name="mock", base_url="{url}/v1", '
            'env_key="MOCK_KEY", wire_api="responses"}'
        )
        return Launch(["-c", 'model_provider="mock"', "-c", provider], {"MOCK_KEY": "dummy"})

    def reaching(self, port: int) -> dict[str, Json]:
        return {"mcp_servers": {"other": {"url": f"http://127.0.0.1:{port}"}}}

    def after_install(self, client: Client) -> None:
        trust(client)
        # Codex starts servers in the background, and the mock asks for a tool at once.
        config = client.machine.home / ".codex/config.toml"
        table = "[mcp_servers.radar]\n"
        waiting = f"{table}required = true\nstartup_timeout_sec = 60\n"
        config.write_text(config.read_text().replace(table, waiting))

    def before_breaking(self, client: Client) -> None:
        config = client.machine.home / ".codex/config.toml"
        config.write_text(config.read_text().replace("required = true\n", ""))

    def shell(self, command: str) -> ToolCall:
        return ToolCall("exec_command", {"cmd": command, "login": False})

    def write(self, path: Path, text: str) -> ToolCall:
        patch = f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\n"
        return ToolCall("apply_patch", patch)

    def read_file(self, path: Path) -> ToolCall:
        return self.shell(f"cat '{path}'")

    def mcp(self, tool: str, arguments: Json) -> ToolCall:
        return ToolCall(f"mcp__radar.{tool}", arguments)


def trust(codex: Client) -> None:
    """Do what /hooks does."""
    hooks = json.loads(codex.offline(sys.executable, "-c", _LIST_HOOKS).stdout)
    with (codex.machine.home / ".codex/config.toml").open("a") as config:
        for hook in hooks:
            key = json.dumps(hook["key"], ensure_ascii=False)
            config.write(f'\n[hooks.state.{key}]\ntrusted_hash = "{hook["currentHash"]}"\n')


DRIVER = Codex()
