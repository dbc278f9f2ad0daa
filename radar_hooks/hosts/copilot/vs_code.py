"""VS Code's own agent, which also runs Copilot CLI's hooks. This module is on the prompt path."""

from __future__ import annotations

from radar_hooks.hosts import patches, transcript
from radar_hooks.hosts.transcript import object_field, objects_field, text_field
from radar_hooks.hosts.wire import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hosts.records import HookEvent


class VsCodeWire(Wire):
    """It ignores matchers, so the hooks hear of these tools although we name only Copilot's."""

    read_tools = ("read_file",)
    read_arguments = ("filePath",)
    write_tools = (
        "create_file",
        "replace_string_in_file",
        "multi_replace_string_in_file",
        "insert_edit_into_file",
        "edit_notebook_file",
        "apply_patch",
    )
    shell_tools = ("run_in_terminal",)

    def has_sent(self, data: bytes) -> bool:
        """Its variables would not tell, since Copilot CLI can run in its terminal."""
        payload = transcript.parse(data)
        folders = text_field(payload, "transcript_path").replace("\\", "/").split("/")[:-1]
        if folders[-1:] == ["transcripts"]:
            return True
        # A window without a folder keeps no transcript.
        own_tools = (*self.read_tools, *self.write_tools, *self.shell_tools)
        return text_field(payload, "tool_name") in own_tools

    def parse(self, payload: object) -> HookEvent:
        event = super().parse(payload)
        if isinstance(payload, dict) and event["tool"] in self.write_tools:
            given = object_field(payload, "tool_input")
            edits = [given, *objects_field(given, "replacements")]
            event["paths"] = [edit["filePath"] for edit in edits if text_field(edit, "filePath")]
            event["paths"] += patches.paths(text_field(given, "input"))
        return event
