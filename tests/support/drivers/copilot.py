from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.client_setup import Launch, ToolCall
from support.drivers.base import Driver

_SERVERS = '{\n  // mine\n  "mcpServers": {}, /* also mine */\n}\n'


class Copilot(Driver):
    program = "@github/copilot-linux-*/copilot"
    permissive = ("--allow-all",)
    default = ()
    publishing = ("--allow-tool=shell(./publish.sh)", "--allow-tool=radar(add)")
    continuing = ("--continue",)

    def settings(self) -> dict[str, str]:
        return {".copilot/mcp-config.json": _SERVERS}

    def variables(self, home: Path) -> dict[str, str]:
        # The program unpacks itself, which would take seconds in each new home.
        unpacked = home.parent.parent / "copilot-unpacked"  # beside the folders of the tests
        return {"COPILOT_OFFLINE": "true", "COPILOT_PKG_CACHE_HOME": str(unpacked)}

    def to_mock(self, url: str, home: Path) -> Launch:
        variables = {
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "mock",
        }
        return Launch([], variables)

    def shell(self, command: str) -> ToolCall:
        return ToolCall("bash", {"command": command, "description": "run"})

    def write(self, path: Path, text: str) -> ToolCall:
        return ToolCall("create", {"path": str(path), "file_text": text})

    def read_file(self, path: Path) -> ToolCall:
        return ToolCall("view", {"path": str(path)})

    def mcp(self, tool: str, arguments: Json) -> ToolCall:
        return ToolCall(f"radar-{tool}", arguments)


DRIVER = Copilot()
