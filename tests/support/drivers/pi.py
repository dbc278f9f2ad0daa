import json
from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.client_setup import Launch, ToolCall
from radar_hooks.hosts.pi import client
from support.drivers.base import Driver


class Pi(Driver):
    program = "@earendil-works/pi-coding-agent/dist/bundle/cli.js"
    permissive = ("-p",)
    default = ("-p",)
    publishing = ("-p",)
    continuing = ("--continue",)
    asks_before_writing = False

    def settings(self) -> dict[str, str]:
        return {".pi/agent/settings.json": '{\n  "enableInstallTelemetry": false\n}\n'}

    def variables(self, home: Path) -> dict[str, str]:
        return {"PI_OFFLINE": "1"}

    def to_mock(self, url: str, home: Path) -> Launch:
        (home / ".pi/agent/models.json").write_text(json.dumps(client.mock_models(url)))
        return Launch(client.MOCK_ARGUMENTS, {})

    def shell(self, command: str) -> ToolCall:
        return ToolCall("bash", {"command": command})

    def write(self, path: Path, text: str) -> ToolCall:
        return ToolCall("write", {"path": str(path), "content": text})

    def read_file(self, path: Path) -> ToolCall:
        return ToolCall("read", {"path": str(path)})

    def mcp(self, tool: str, arguments: Json) -> ToolCall:
        return ToolCall(f"mcp__radar__{tool}", arguments)

    def read(self, vault: Path, note: str) -> ToolCall:
        return self.read_file(vault / note)


DRIVER = Pi()
