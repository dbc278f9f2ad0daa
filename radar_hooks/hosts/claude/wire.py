"""Claude Code's events and tools. This module is on the prompt path."""

from radar_hooks.hosts.wire import Wire


class ClaudeWire(Wire):
    write_tools = ("Write", "Edit", "MultiEdit", "NotebookEdit")
    shell_tools = ("Bash", "PowerShell", "Monitor")

    def written_paths(self, tool: str, arguments: dict[str, str]) -> list[str]:
        if tool not in self.write_tools:
            return []
        return [arguments[key] for key in ("file_path", "notebook_path") if key in arguments]

    def is_powershell(self, tool: str) -> bool:
        return tool == "PowerShell"


WIRE = ClaudeWire(
    events={
        "UserPromptSubmit": "prompt",
        "SessionStart": "start",
        "SubagentStart": "subagent",
        "PreToolUse": "pre-tool",
        "PostToolUse": "post-tool",
        "PreCompact": "compact",
        "SessionEnd": "end",
        "PostToolUseFailure": "post-tool",
    }
)
