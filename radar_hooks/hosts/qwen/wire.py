"""Qwen Code's events and tools. This module is on the prompt path."""

from __future__ import annotations

from radar_hooks.hosts.qwen import shell_report
from radar_hooks.hosts.transcript import object_field, text_field
from radar_hooks.hosts.wire import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending

_PASTE_PLACEHOLDER = "[Pasted Content "


class QwenWire(Wire):
    instruction_files = (("QWEN.md",), ("AGENTS.md",))
    instructions_import = True
    read_tools = ("read_file",)
    write_tools = ("write_file", "edit", "notebook_edit")
    shell_tools = ("run_shell_command", "monitor")
    folder_argument = "directory"
    actor_name = "qwen-code"
    mcp_client_names = ("qwen-cli-mcp-client",)
    shell_variables = ("QWEN_CODE",)

    def prompt(self, payload: Json) -> str:
        """The event also follows every tool result, and then both fields are empty.

        `submitted_prompt` is what was typed, without attached files. It lacks a long paste, and it
        is missing in Vim mode and for a prompt from the history.
        """
        typed = text_field(payload, "submitted_prompt")
        if typed and _PASTE_PLACEHOLDER not in typed:
            return typed
        return super().prompt(payload)

    def shell_result(self, payload: Json) -> tuple[Ending, str]:
        if payload.get("is_interrupt"):
            return "unknown", ""
        response = object_field(payload, "tool_response")
        report = text_field(payload, "error") or text_field(response, "llmContent")
        return shell_report.read(report, self.tool_arguments(payload).get("command", ""))

    def really_compacts(self, trigger: str) -> bool:
        """Stop has no trigger."""
        return bool(trigger)


WIRE = QwenWire(
    events={
        "UserPromptSubmit": "prompt",
        "SessionStart": "start",
        # SubagentStart is left out, since a built-in subagent does not get its text.
        "PreToolUse": "pre-tool",
        "PostToolUse": "post-tool",
        "PostToolUseFailure": "post-tool",
        "PreCompact": "compact",
        "SessionEnd": "end",
        # A run without a terminal never sends SessionEnd, so its checkpoint is taken here.
        "Stop": "compact",
    }
)
