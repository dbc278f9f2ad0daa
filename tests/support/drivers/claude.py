from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.client_setup import Launch, ToolCall
from support.drivers.base import Driver

_QUIET = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC DISABLE_TELEMETRY DISABLE_ERROR_REPORTING "
    "DISABLE_AUTOUPDATER CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL"
)


class Claude(Driver):
    program = "@anthropic-ai/claude-code-linux-*/claude"
    permissive = (
        "-p",
        "--permission-mode=acceptEdits",
        "--allowedTools=Bash,mcp__radar,mcp__plugin_radar-hooks_radar",
    )
    default = ("-p", "--permission-mode=default")
    publishing = (*default, "--allowedTools=Bash(./publish.sh:*),Bash(radar-hooks add:*)")
    continuing = (*default, "--continue")

    def settings(self) -> dict[str, str]:
        return {".claude/settings.json": '{\n    "cleanupPeriodDays": 90\n}\n'}

    def variables(self, home: Path) -> dict[str, str]:
        return {
            **dict.fromkeys(_QUIET.split(), "1"),
            "CLAUDE_CODE_TMPDIR": str(home / "tmp"),
            # Otherwise a busy machine gets the first call before the server has connected.
            "MCP_CONNECTION_NONBLOCKING": "0",
            "MCP_CONNECT_TIMEOUT_MS": "60000",
        }

    def to_mock(self, url: str, home: Path) -> Launch:
        variables = {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_MAX_RETRIES": "0",
        }
        return Launch([], variables)

    def opening(self, folder: Path) -> list[str]:
        return ["--add-dir", str(folder)]

    def shell(self, command: str) -> ToolCall:
        return ToolCall("Bash", {"command": command})

    def write(self, path: Path, text: str) -> ToolCall:
        return ToolCall("Write", {"file_path": str(path), "content": text})

    def read_file(self, path: Path) -> ToolCall:
        return ToolCall("Read", {"file_path": str(path)})

    def mcp(self, tool: str, arguments: Json) -> ToolCall:
        return ToolCall(f"mcp__radar__{tool}", arguments)

    def read(self, vault: Path, note: str) -> ToolCall:
        return self.read_file(vault / note)

    def add_note(self, title: str, text: str) -> ToolCall:
        return self.shell(f"radar-hooks add '{title}' --kind dated <<'END'\n{text}END")


DRIVER = Claude()
