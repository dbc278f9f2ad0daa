"""Read what was run in the old sessions of OpenCode."""

from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.opencode import places
from radar_hooks.hosts.opencode.database import Database
from radar_hooks.hosts.opencode.transcript import completed_call, messages_of
from radar_hooks.hosts.opencode.wire import OpenCodeWire, edited_files, result_of, typed_text
from radar_hooks.hosts.past import Edited, Ran, Said, Step
from radar_hooks.hosts.transcript import object_field, text_field


def transcripts(folder: Path) -> list[Path]:
    """The settings folder has the program's name, which is also that of its data."""
    file = places.database(folder.name)
    try:
        with Database(file) as database:
            return [Path(places.address(file, session)) for session in database.sessions()]
    except (FileNotFoundError, NotADirectoryError):
        return []


def steps(path: str) -> Iterator[Step]:
    for message in messages_of(path, None):
        if message.values.get("role") != "assistant" or message.values.get("summary") is True:
            continue
        for part in message.parts:
            yield from _steps_of(part.values, message.at)


def _steps_of(part: Json, at: str) -> Iterator[Step]:
    said = typed_text(part).strip()
    if said:
        yield Said(said)
    call = completed_call(part)
    given = object_field(call, "input")
    if part.get("tool") in OpenCodeWire.write_tools:
        yield from map(Edited, edited_files(given))
    elif part.get("tool") in OpenCodeWire.shell_tools:
        ending, output = result_of(call)
        if ending == "unknown":
            return
        output = output.partition("\n\n<hook_context>")[0]
        # A forked session copies the call under a new id, but with its old time.
        started = object_field(call, "time").get("start")
        name = f"{text_field(part, 'callID')} {started}"
        yield Ran(name, text_field(given, "command"), output, ending == "failed", at)
