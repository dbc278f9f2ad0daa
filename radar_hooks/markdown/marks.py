"""The dated callouts at the top of a note that is no longer right."""

import re
from typing import Any

from radar_hooks.markdown import blocks
from radar_hooks.markdown.note import Note
from radar_hooks.vault.writer import Writer

_MARK = re.compile(r"> \[!\w+\] .*<!-- radar:(corrected|superseded) (\w+) -->")
_TITLES = {"corrected": ("Corrected", "Korrigiert"), "superseded": ("Superseded", "Abgelöst")}


def compose(writer: Writer, kind: str, reason: str, link: str = "", measured: str = "") -> str:
    lines = [
        f"[!warning] {writer.say(*_TITLES[kind])} {writer.byline} <!-- radar:{kind} {writer.id} -->",
        reason,
    ]
    lines += [f"{writer.say('Measured', 'Gemessen')}: {measured}"] if measured else []
    lines += [f"{writer.say('See', 'Siehe')} {link}"] if link else []
    return "\n".join(f"> {line}" for line in lines)


def read(note: Note) -> list[dict[str, Any]]:
    """Newest first, each with its kind, id, text and the numbers of its first and last line."""
    found = []
    for number in blocks.prose(note.visible, note.body_line) if "<!-- radar:" in note.body else []:
        if mark := _MARK.match(note.visible[number]):
            end = number + 1
            while end < len(note.visible) and note.visible[end].startswith(">"):
                if _MARK.match(note.visible[end]):
                    break
                end += 1
            text = "; ".join(line.lstrip("> ") for line in note.visible[number + 1 : end])
            found.append(
                {"kind": mark[1], "id": mark[2], "text": text, "first": number + 1, "last": end}
            )
    return found
