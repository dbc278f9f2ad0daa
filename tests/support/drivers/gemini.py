from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.client_setup import Launch, ToolCall
from support.drivers.base import Driver

_SETTINGS = """\
{
  // mine
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false} /* also mine */
}
"""


class Gemini(Driver):
    program = "@google/gemini-cli/bundle/gemini.js"
    permissive = ("--approval-mode", "yolo")
    default = ("--skip-trust",)
    publishing = ("--allowed-tools", "run_shell_command(./publish.sh),mcp_radar_add")
    continuing = ("--resume", "latest")

    def settings(self) -> dict[str, str]:
        return {".gemini/settings.json": _SETTINGS}

    def variables(self, home: Path) -> dict[str, str]:
        return {"GEMINI_FORCE_FILE_STORAGE": "true"}

    def to_mock(self, url: str, home: Path) -> Launch:
        variables = {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        return Launch(["-m", "gemini-2.5-flash"], variables)

    def opening(self, folder: Path) -> list[str]:
        return ["--include-directories", str(folder)]

    def shell(self, command: str) -> ToolCall:
        return ToolCall("run_shell_command", {"command": command})

    def write(self, path: Path, text: str) -> ToolCall:
        return ToolCall("write_file", {"file_path": str(path), "content": text})

    def read_file(self, path: Path) -> ToolCall:
        return ToolCall("read_file", {"file_path": str(path)})

    def mcp(self, tool: str, arguments: Json) -> ToolCall:
        return ToolCall(f"mcp_radar_{tool}", arguments)


DRIVER = Gemini()
