"""Read what was run in the old conversations of Codex."""

import re
from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.codex.transcript import script_of
from radar_hooks.hosts.past import Edited, Ran, Said, Step, children
from radar_hooks.hosts.transcript import object_field, parse, records, spoken_text, text_field

_WANTED = (b'"item_completed"', b'"function_call', b'"assistant"')
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)


def transcripts(folder: Path) -> Iterator[Path]:
    yield from _below(folder / "sessions")
    yield from _below(folder / "archived_sessions")


def _below(folder: Path) -> Iterator[Path]:
    for path in children(folder):
        if path.suffix == ".jsonl":
            yield path
        elif not path.is_symlink():
            yield from _below(path)


def steps(path: str) -> Iterator[Step]:
    """Older clients record only the model's calls. Newer ones add an item, which comes first."""
    commands: dict[str, str] = {}
    for record in records(path, None, containing=_WANTED):
        payload = object_field(record, "payload")
        item = object_field(payload, "item")
        at = text_field(record, "timestamp")
        call_id = text_field(payload, "call_id")
        if item:
            commands.pop(text_field(item, "id"), None)
            yield from _item_steps(item, at)
        elif payload.get("type") == "function_call":
            given = parse(text_field(payload, "arguments").encode(errors="replace"))
            commands[call_id] = script_of(given.get("cmd") or given.get("command"))
        elif payload.get("type") == "function_call_output" and commands.get(call_id):
            head, _, output = text_field(payload, "output").partition("Output:\n")
            code = _EXIT.search(head)
            if code:
                yield Ran(call_id, commands.pop(call_id), output, int(code[1]) != 0, at)
        elif payload.get("role") == "assistant":
            yield Said(spoken_text(payload.get("content")))


def _item_steps(item: Json, at: str) -> Iterator[Step]:
    kind = item.get("type")
    if kind == "CommandExecution" and isinstance(item.get("exit_code"), int):
        command = script_of(item.get("command"))
        output = text_field(item, "aggregated_output")
        yield Ran(text_field(item, "id"), command, output, item["exit_code"] != 0, at)
    elif kind == "FileChange" and item.get("status") == "completed":
        yield from (Edited(file) for file in object_field(item, "changes"))
    elif kind == "AgentMessage":
        yield Said(spoken_text(item.get("content")))
