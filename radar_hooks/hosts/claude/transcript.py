"""Read the transcripts of Claude Code. This imports no more than a hook may."""

from __future__ import annotations

from radar_hooks.hosts.claude.wire import failure
from radar_hooks.hosts.reader import ROLES, Call, Reader, Result, Turn
from radar_hooks.hosts.transcript import object_field, objects_field, spoken_text, text_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending

_INTERRUPTION = "[Request interrupted by user"
_NOTICES = ("<task-notification>", "<teammate-message", "<local-command-std", "<bash-input>")


class Transcript(Reader):
    wanted = (b'"assistant"', b'"user"')  # results come in the user's role
    unwanted = (b'"tool_result"', b'"api-request', b'"attachment"')
    errors = (b'"is_error":true', b'"is_error": true')
    compacted = (b'"compact_boundary"',)
    cleared = (b'"<command-name>/clear<',)

    def is_of_subagent(self, record: Json) -> bool:
        return bool(record.get("isSidechain"))

    def turn(self, record: Json) -> Turn | None:
        message = object_field(record, "message")
        role = ROLES.get(text_field(record, "type") or text_field(message, "role"))
        if not role or record.get("isMeta") or record.get("isCompactSummary"):
            return None
        if message.get("model") == "<synthetic>":  # such as "No response requested."
            return None
        text = spoken_text(message.get("content"), injected_tag="system-reminder")
        if text.startswith(_INTERRUPTION):
            return None
        return Turn(role, text)

    def cue(self, record: Json) -> Turn | None:
        parts = [text_field(block, "text") for block in _blocks(record, "text")]
        sent = text_field(object_field(record, "message"), "content") or "".join(parts)
        if sent.startswith("<command-"):
            command = f"{_element(sent, 'command-name')} {_element(sent, 'command-args')}"
            return Turn("user", command.strip())
        if sent.startswith(_NOTICES):
            return Turn("user", "")
        return None

    def calls(self, record: Json) -> list[Call]:
        found = []
        for block in _blocks(record, "tool_use"):
            tool = text_field(block, "name")
            given = object_field(block, "input")
            found.append(self.call(text_field(block, "id"), tool, given, text_field(record, "cwd")))
        return found

    def results(self, record: Json) -> list[Result]:
        return [
            Result(text_field(block, "tool_use_id"), block, bool(block.get("is_error")))
            for block in _blocks(record, "tool_result")
        ]

    def shell_result(self, call: Call, result: Result) -> tuple[Ending, str]:
        parts = [text_field(part, "text") for part in objects_field(result.values, "content")]
        output = text_field(result.values, "content") or "\n".join(parts)
        if result.is_error:
            return failure(output.removeprefix("Error: "))
        return "succeeded", output


def _element(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def _blocks(record: Json, kind: str) -> list[Json]:
    blocks = objects_field(object_field(record, "message"), "content")
    return [block for block in blocks if block.get("type") == kind]
