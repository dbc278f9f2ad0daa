"""Read the transcripts of Qwen Code. This imports no more than a hook may."""

from __future__ import annotations

from radar_hooks.hosts.qwen import shell_report
from radar_hooks.hosts.reader import ROLES, Call, Reader, Result, Turn
from radar_hooks.hosts.transcript import object_field, objects_field, spoken_text, text_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending

# The other subtypes are the client's own messages, such as notifications and timed prompts.
_SPOKEN_SUBTYPES = ("", "mid_turn_user_message")


class Transcript(Reader):
    wanted = (b'"assistant"', b'"user"')
    unwanted = (b'"type":"system"', b'"type":"tool_result"')
    answers = (b'"tool_result"',)
    errors = (b'"response":{"error"',)
    compacted = (b'"subtype":"chat_compression"',)

    def is_of_subagent(self, record: Json) -> bool:
        return bool(record.get("isSidechain"))

    def turn(self, record: Json) -> Turn | None:
        role = ROLES.get(text_field(record, "type"))
        if not role or text_field(record, "subtype") not in _SPOKEN_SUBTYPES:
            return None
        typed = text_field(object_field(record, "systemPayload"), "displayText")
        said = [part for part in _parts(record) if not part.get("thought")]
        return Turn(role, spoken_text(typed or said, injected_tag="system-reminder"))

    def calls(self, record: Json) -> list[Call]:
        found = []
        for call in _parts_of_kind(record, "functionCall"):
            tool = text_field(call, "name")
            given = object_field(call, "args")
            if tool == "tool_call":  # the bridge to tools that were not offered up front, as ours
                tool = text_field(given, "name")
                given = object_field(given, "arguments")
            found.append(self.call(text_field(call, "id"), tool, given, text_field(record, "cwd")))
        return found

    def results(self, record: Json) -> list[Result]:
        found = []
        for result in _parts_of_kind(record, "functionResponse"):
            call = text_field(result, "id")
            response = object_field(result, "response")
            # Some providers number their calls anew in each conversation.
            identity = f"{text_field(record, 'uuid')} {call}"
            found.append(Result(call, response, "error" in response, identity))
        return found

    def shell_result(self, call: Call, result: Result) -> tuple[Ending, str]:
        report = text_field(result.values, "error") or text_field(result.values, "output")
        return shell_report.read(report, call.command)


def _parts(record: Json) -> list[Json]:
    return objects_field(object_field(record, "message"), "parts")


def _parts_of_kind(record: Json, kind: str) -> list[Json]:
    return [object_field(part, kind) for part in _parts(record) if kind in part]
