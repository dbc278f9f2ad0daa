"""Read what was run in the old conversations of Gemini CLI."""

import re
from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.gemini.transcript import messages_of
from radar_hooks.hosts.past import Edited, Ran, Said, Step, children
from radar_hooks.hosts.transcript import object_field, objects_field, spoken_text, text_field

_EDITORS = ("replace", "write_file")
_EXIT = re.compile(r"^Exit Code: (-?\d{1,10})$", re.MULTILINE)
_OUTPUT = re.compile(r"^(?:Output|Stdout): ", re.MULTILINE)
_EMPTY_FIELD = re.compile(r"^(?:\w+: )?\((?:none|empty)\)$", re.MULTILINE)


def transcripts(folder: Path) -> Iterator[Path]:
    for project in children(folder / "tmp"):
        chats = children(project / "chats")
        yield from (path for path in chats if path.suffix in (".jsonl", ".json"))


def steps(path: str) -> Iterator[Step]:
    """A message is written again whenever it grows, and its last record counts."""
    by_id: dict[str | int, Json] = {}
    for number, message in enumerate(messages_of(path, None)):
        if message.get("type") == "gemini":
            by_id[text_field(message, "id") or number] = message
    for message in by_id.values():
        yield Said(spoken_text(message.get("content")))
        for call in objects_field(message, "toolCalls"):
            if call.get("status") != "success":  # also the status of a command that failed
                continue
            if call.get("name") in _EDITORS:
                yield Edited(text_field(object_field(call, "args"), "file_path"))
            elif call.get("name") == "run_shell_command":
                yield _ran(call, text_field(message, "timestamp"))


def _ran(call: Json, at: str) -> Ran:
    said = ""
    for part in objects_field(call, "result"):
        response = object_field(object_field(part, "functionResponse"), "response")
        said += text_field(response, "output")
    said = said.partition("<hook_context>")[0]
    failed = False
    codes = list(_EXIT.finditer(said))
    if codes:
        failed = int(codes[-1][1]) != 0
        said = said[: codes[-1].start()]
    output = _EMPTY_FIELD.sub("", _OUTPUT.split(said, maxsplit=1)[-1])
    # A resumed conversation stays in its file, so no id is needed to tell a copy.
    return Ran("", text_field(object_field(call, "args"), "command"), output, failed, at)
