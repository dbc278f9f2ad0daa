import json
from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.client_setup import Launch, ToolCall
from radar_hooks.hosts.opencode import client
from support.drivers.base import Driver

_SETTINGS = """\
{
  // mine
  "$schema": "https://opencode.ai/config.json",
  "snapshot": false, /* also mine */
}
"""


class OpenCode(Driver):
    program = "opencode-linux-*/bin/opencode"
    permissive = ("run", "--auto")
    default = ("run",)
    publishing = ("run",)
    continuing = ("run", "--continue")
    asks_before_writing = False
    name = "opencode"

    def settings(self) -> dict[str, str]:
        """Offline, the client may wait a minute for a package unless that looks installed."""
        folder = f".config/{self.name}"
        packages = {"@opencode-ai/plugin": "*", "@kilocode/plugin": "*"}
        lock = {"packages": {"": {"dependencies": packages}}}
        return {
            f"{folder}/{self.name}.json": _SETTINGS,
            f"{folder}/package-lock.json": json.dumps(lock),
            f"{folder}/node_modules/.keep": "",
        }

    def to_mock(self, url: str, home: Path) -> Launch:
        return Launch([], client.variables(self.name, url))

    def reaching(self, port: int) -> dict[str, Json]:
        url = f"http://127.0.0.1:{port}"
        return {
            "mcp": {"other": {"type": "remote", "url": f"{url}/mcp"}},
            "provider": {"apertis": {"options": {"apiKey": "dummy", "baseURL": url}}},
            "skills": {"urls": [f"http://127.0.0.2:{port}"]},  # only the proxy stops this
        }

    def shell(self, command: str) -> ToolCall:
        return ToolCall("bash", {"command": command, "description": "Run it"})

    def write(self, path: Path, text: str) -> ToolCall:
        return ToolCall("write", {"filePath": str(path), "content": text})

    def read_file(self, path: Path) -> ToolCall:
        return ToolCall("read", {"filePath": str(path)})

    def mcp(self, tool: str, arguments: Json) -> ToolCall:
        return ToolCall(f"radar_{tool}", arguments)


DRIVER = OpenCode()
