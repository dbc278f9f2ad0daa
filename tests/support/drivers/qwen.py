from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.client_setup import Launch, ToolCall
from support.drivers.base import Driver

_SETTINGS = """\
{
  // mine
  "$version": 4,
  "security": {"auth": {"selectedType": "openai"}},
  "memory": {"enableManagedAutoMemory": false},
  "privacy": {"usageStatisticsEnabled": false} /* also mine */
}
"""


class Qwen(Driver):
    program = "@qwen-code/qwen-code/cli-entry.js"
    permissive = ("--yolo",)
    default = ("--approval-mode", "default")
    publishing = (*default, "--allowed-tools", "run_shell_command(./publish.sh),mcp__radar__add")
    continuing = ("--continue",)

    def settings(self) -> dict[str, str]:
        return {".qwen/settings.json": _SETTINGS}

    def to_mock(self, url: str, home: Path) -> Launch:
        variables = {
            "OPENAI_BASE_URL": f"{url}/v1",
            "OPENAI_API_KEY": "dummy",
            "OPENAI_MODEL": "mock",
        }
        return Launch([], variables)

    def shell(self, command: str) -> ToolCall:
        return ToolCall("run_shell_command", {"command": command})

    def write(self, path: Path, text: str) -> ToolCall:
        return ToolCall("write_file", {"file_path": str(path), "content": text})

    def read_file(self, path: Path) -> ToolCall:
        return ToolCall("read_file", {"file_path": str(path)})

    def mcp(self, tool: str, arguments: Json) -> ToolCall:
        """The client does not offer MCP tools up front, but through this bridge."""
        return ToolCall("tool_call", {"name": f"mcp__radar__{tool}", "arguments": arguments})

    def read(self, vault: Path, note: str) -> ToolCall:
        return self.read_file(vault / note)


DRIVER = Qwen()
