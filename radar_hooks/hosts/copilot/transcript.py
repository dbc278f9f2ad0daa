"""Read the transcripts of Copilot CLI. This imports no more than a hook may."""

from __future__ import annotations

from radar_hooks.hosts.reader import Call, Reader, Result, Turn, is_our_read
from radar_hooks.hosts.transcript import object_field, objects_field, spoken_text, text_field
from radar_hooks.hosts.wire import ending_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.reader import Role
    from radar_hooks.hosts.records import Ending

_SHELL_TOOLS = ("bash", "powershell")
_ROLES: dict[str, Role] = {"user.message": "user", "assistant.message": "assistant"}
# How the `source` of a message begins that Copilot itself sent in the user's role.
_OWN_SOURCES = ("skill-", "agent-", "system")


class Transcript(Reader):
    wanted = (b'"user.message"', b'"assistant.message"', b'"tool.execution_start"')
    answers = (b'"tool.execution_complete"',)
    compacted = (b'"session.compaction_complete"',)
    cleared = (b'"session.context_cleared"',)

    def is_of_subagent(self, record: Json) -> bool:
        return bool(record.get("agentId"))

    def turn(self, record: Json) -> Turn | None:
        """What hooks add is only in `transformedContent`."""
        role = _ROLES.get(text_field(record, "type"))
        data = object_field(record, "data")
        is_own = text_field(data, "source").startswith(_OWN_SOURCES)
        if not role or is_own or data.get("isAutopilotContinuation"):
            return None
        return Turn(role, spoken_text(data.get("content")))

    def calls(self, record: Json) -> list[Call]:
        """The tools have other names here than in the hooks."""
        data = object_field(record, "data")
        call = Call(text_field(data, "toolCallId"))
        if data.get("fileEdits") and "shellExecution" not in data:  # only the result names them
            call.edited = [text_field(edit, "path") for edit in objects_field(data, "fileEdits")]
            return [call]
        if record.get("type") != "tool.execution_start":
            return []
        tool = text_field(data, "toolName")
        given = object_field(data, "arguments")
        if tool in _SHELL_TOOLS:
            call.command = text_field(given, "command")
            call.powershell = tool == "powershell"
        elif is_our_read(tool.replace("-", "_")):
            call.note = text_field(given, "note")
        elif tool == "view" or given.get("command") == "view":
            call.file = text_field(given, "path")
        return [call]

    def results(self, record: Json) -> list[Result]:
        if record.get("type") != "tool.execution_complete":
            return []
        data = object_field(record, "data")
        is_error = not data.get("success")
        return [Result(text_field(data, "toolCallId"), data, is_error, text_field(record, "id"))]

    def shell_result(self, call: Call, result: Result) -> tuple[Ending, str]:
        """The output is followed by a line in angle brackets, and then by hooks' text."""
        exit_code = object_field(result.values, "shellExecution").get("exitCode")
        if not isinstance(exit_code, int):
            return "unknown", ""
        content = text_field(object_field(result.values, "result"), "content")
        return ending_of(exit_code), content.rsplit("<shellId:", maxsplit=1)[0].rstrip()
