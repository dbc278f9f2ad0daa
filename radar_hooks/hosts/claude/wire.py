"""Claude Code's events and tools. This module is on the prompt path."""

from __future__ import annotations

from radar_hooks.hosts.wire import USUAL_EVENTS, Wire, ending_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending


class ClaudeWire(Wire):
    instruction_files = (("CLAUDE.md",), (".claude/CLAUDE.md",), ("CLAUDE.local.md",))
    instructions_import = True
    read_tools = ("Read",)
    write_tools = ("Write", "Edit", "MultiEdit", "NotebookEdit")
    shell_tools = ("Bash", "PowerShell", "Monitor")
    task_tools = ("Task", "Agent")
    actor_name = "claude-code"
    shell_variables = (
        "CLAUDE_CODE_CHILD_SESSION",
        "CLAUDE_CODE_SESSION_ID",
        "CLAUDE_CODE_ENTRYPOINT",  # the only one of the three that old clients set
    )
    terminal_variables = ("CLAUDECODE",)  # the IDE extensions set it

    def of_sender(self, data: bytes) -> Wire | None:
        """Cursor runs these hooks too, in another folder, and may drop what they print.

        Its variables would not tell, since Claude Code can run in Cursor's terminal.
        """
        if b'"cursor_version"' not in data and b'"workspace_roots"' not in data:
            return self
        from radar_hooks.hosts import transcript

        payload = transcript.parse(data)
        if "cursor_version" in payload:
            return None
        if "workspace_roots" in payload and "conversation_id" in payload:
            return None
        return self

    def shell_result(self, payload: Json) -> tuple[Ending, str]:
        error = payload.get("error")
        if isinstance(error, str) and not payload.get("is_interrupt"):
            return failure(error)
        response = payload.get("tool_response")
        if not isinstance(response, dict) or "stdout" not in response:
            return "unknown", ""
        if response.get("interrupted") or response.get("backgroundTaskId"):
            return "unknown", ""
        return "succeeded", f"{response['stdout']}\n{response.get('stderr', '')}"

    def is_powershell(self, tool: str) -> bool:
        return tool == "PowerShell"


def failure(error: str) -> tuple[Ending, str]:
    """Without an exit code the tool failed, and the command never ran to its end."""
    first_line, _, output = error.partition("\n")
    if not first_line.startswith("Exit code "):
        return "unknown", ""
    return ending_named(first_line.removeprefix("Exit code ")), output


WIRE = ClaudeWire({**USUAL_EVENTS, "PostToolUseFailure": "post-tool"})
