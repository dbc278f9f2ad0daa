"""Codex's events and tools. This module is on the prompt path."""

from radar_hooks.hosts.wire import Wire

_PATCH_HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


class CodexWire(Wire):
    write_tools = ("apply_patch",)
    shell_tools = ("Bash",)
    shell_is_sandboxed = True

    def written_paths(self, tool: str, arguments: dict[str, str]) -> list[str]:
        patch = arguments.get("command", "")
        if tool not in self.write_tools and not patch.lstrip().startswith("apply_patch"):
            return []
        headers = [line for line in patch.split("\n") if line.startswith(_PATCH_HEADERS)]
        return [header.partition(":")[2].strip() for header in headers]


WIRE = CodexWire(
    events={
        "UserPromptSubmit": "prompt",
        "SessionStart": "start",
        "SubagentStart": "subagent",
        "PreToolUse": "pre-tool",
        "PostToolUse": "post-tool",
        "PreCompact": "compact",
        "SessionEnd": "end",
    }
)
