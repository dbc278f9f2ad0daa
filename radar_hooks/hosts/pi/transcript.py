"""Read the session files of Pi. This imports no more than a hook may."""

from __future__ import annotations

from radar_hooks.hosts.pi.wire import command_result, file_path, without_skill
from radar_hooks.hosts.reader import ROLES, Call, Reader, Result, Turn
from radar_hooks.hosts.transcript import object_field, objects_field, spoken_text, text_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending


class Transcript(Reader):
    wanted = (b'"assistant"', b'"user"')
    unwanted = (b'"role":"toolResult"', b'"role":"system"', b'"type":"custom')
    answers = (b'"toolResult"',)
    errors = (b'"isError":true',)
    compacted = (b'{"type":"compaction"',)

    def turn(self, record: Json) -> Turn | None:
        message = object_field(record, "message")
        role = ROLES.get(text_field(message, "role"))
        if not role:
            return None
        blocks = [text_field(block, "text") for block in objects_field(message, "content")]
        text = text_field(message, "content") or "\n".join(blocks)
        return Turn(role, spoken_text(without_skill(text)))

    def calls(self, record: Json) -> list[Call]:
        found = []
        for block in objects_field(object_field(record, "message"), "content"):
            if block.get("type") == "toolCall":
                given = object_field(block, "arguments")
                call = self.call(text_field(block, "id"), text_field(block, "name"), given)
                call.file = file_path(call.file)
                del call.edited[1:]  # the other is only the same path as another version reads it
                found.append(call)
        return found

    def results(self, record: Json) -> list[Result]:
        message = object_field(record, "message")
        if message.get("role") != "toolResult":
            return []
        # A fork copies the records with their ids, which are short and unique only in one file.
        identity = f"{text_field(record, 'id')} {text_field(record, 'timestamp')}"
        is_error = bool(message.get("isError"))
        return [Result(text_field(message, "toolCallId"), message, is_error, identity)]

    def shell_result(self, call: Call, result: Result) -> tuple[Ending, str]:
        return command_result(result.values)
