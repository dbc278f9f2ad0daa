"""Read the transcripts of Copilot CLI. This imports no more than a hook may."""

from __future__ import annotations

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.tail import Look, Reader, is_our_read
from radar_hooks.hosts.transcript import Turn, object_field, records, spoken_text, text_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from radar_hooks.hosts.transcript import Role

SHELL_TOOLS = ("bash", "powershell")
_ROLES: dict[str, Role] = {"user.message": "user", "assistant.message": "assistant"}
_MESSAGES = (b'"user.message"', b'"assistant.message"')
_PLACES = (b'"session.start"', b'"session.resume"', b'"session.context_changed"')
# How the `source` of a message begins that Copilot itself sent in the user's role.
_OWN_SOURCES = ("skill-", "agent-", "system")


def turns(path: str, tail_bytes: int | None = None) -> Iterator[Turn]:
    cwd = ""
    for record in records(path, tail_bytes, containing=_MESSAGES + _PLACES):
        if text_field(record, "type").startswith("session."):
            data = object_field(record, "data")
            cwd = text_field(object_field(data, "context") or data, "cwd") or cwd
            continue
        turn = _turn(record, cwd)
        if turn:
            yield turn


def _turn(record: Json, cwd: str) -> Turn | None:
    """What hooks add is only in `transformedContent`. Subagents write into the same file."""
    role = _ROLES.get(text_field(record, "type"))
    data = object_field(record, "data")
    if not role or record.get("agentId") or data.get("isAutopilotContinuation"):
        return None
    text = spoken_text(data.get("content"))
    if not text or text_field(data, "source").startswith(_OWN_SOURCES):
        return None
    return Turn(role, text, text_field(record, "timestamp"), cwd)


class TailReader(Reader):
    wanted = (*_MESSAGES, b'"tool.execution_start"')
    compacted = (b'"session.compaction_complete"',)
    cleared = (b'"session.context_cleared"',)

    def turn(self, record: Json) -> Turn | None:
        return _turn(record, "")

    def looks(self, record: Json) -> list[Look]:
        if record.get("type") != "tool.execution_start" or record.get("agentId"):
            return []
        data = object_field(record, "data")
        tool = text_field(data, "toolName")
        given = object_field(data, "arguments")
        if tool in SHELL_TOOLS:
            look = Look(command=text_field(given, "command"))
            look.powershell = tool == "powershell"
            return [look]
        if is_our_read(tool.replace("-", "_")):
            return [Look(note=text_field(given, "note"))]
        if tool == "view" or given.get("command") == "view":
            return [Look(file=text_field(given, "path"))]
        return []
