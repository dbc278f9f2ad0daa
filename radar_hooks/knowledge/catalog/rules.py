"""Standing rules: the notes with `when: always`, and what a person has vouched for in each."""

import functools
import os
from collections.abc import Callable

from radar_hooks.core import text
from radar_hooks.core.errors import RadarError
from radar_hooks.core.secrets import secrets
from radar_hooks.core.store import kinds, local
from radar_hooks.index.records import Relations, Rule
from radar_hooks.knowledge.catalog import facts, setters
from radar_hooks.knowledge.catalog.authors import Authors, counts_as_person
from radar_hooks.vault.files import ignoring
from radar_hooks.vault.markdown import marks
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet

_LONGEST_KEPT = 4000  # bytes; a briefing takes far fewer


def read(vault: Vault, path: str) -> Rule | None:
    """Return None for a note that is no rule, or no longer holds."""
    if ignoring.rule(vault)(path):
        return None
    status = os.stat(vault.path(path))
    note = names.read_note(vault, path)
    known = facts.read(note)
    if "_rule" not in known or "deprecated" in known:
        return None
    set_by = setters.Records(vault).for_note(note)
    authors = Authors(note, status.st_mtime, set_by, vault.settings)
    is_person = functools.partial(counts_as_person, settings=vault.settings)
    scope = [authors.of_key(key) for key in setters.SCOPE if key in set_by]
    notices = {line for first, last in known.get("notices", []) for line in range(first - 1, last)}
    whole = _text(note, notices, lambda name: True, authors)
    vouched = ""
    is_vouched = all(map(is_person, [authors.of_body(), *scope]))
    if is_vouched:
        vouched = _text(note, notices, is_person, authors)
    if "_corrected_sections" in known:
        known.setdefault("corrected", known["_corrected_sections"][0]["text"])
    return {
        "file": [status.st_size, status.st_mtime_ns],
        "settings": repr(vault.settings),
        "projects": known.get("projects", []),
        "is_vouched": is_vouched,
        "text": text.one_line(vouched, _LONGEST_KEPT),
        "proposed": "" if vouched == whole else whole,
        "facts": known,
        "relations": {},
    }


def _text(note: Note, notices: set[int], counts: Callable[[str], bool], authors: Authors) -> str:
    """Return the title and the lines whose authors count, as one line."""
    headings = {heading.line: heading.text for heading in note.headings}
    kept: list[str] = []
    above = ""  # an agent's entry can bring its own heading, so one waits for a line that counts
    for number in range(note.body_line, len(note.lines)):
        line = note.visible[number].strip()
        if not line or number in notices or marks.is_byline(note.lines[number].strip()):
            continue
        if not counts(authors.of_line(number)):
            above = ""
        elif number == note.title_line:
            kept.append(line.lstrip("# ") + ":")
        elif number in headings:
            above = headings[number] + ":"
        else:
            kept += [above, line]
            above = ""
    title = note.header.text("title", "titel")
    titlers = [authors.of_key(key) for key in ("title", "titel") if key in authors.setters]
    if title and note.title_line is None and all(map(counts, titlers)):
        kept.insert(0, note.title + ":")
    return text.one_line(secrets.mask(" ".join([*kept, above]))).removesuffix(":")


def record(note_set: NoteSet, relations: dict[str, Relations]) -> dict[str, Rule]:
    """Store the rules for the briefing, which opens no note that is unchanged."""
    before = stored(note_set.vault)
    found: dict[str, Rule] = {}
    for path, known in sorted(note_set.facts.items()):
        if "_rule" not in known:
            continue
        try:
            rule = read(note_set.vault, path)
        except (OSError, RadarError):
            rule = before.get(path)  # the next refresh tries again
        if rule:
            found[path] = {**rule, "relations": relations.get(path, {})}
    if found != before:
        local.write_json(kinds.RULES.path(note_set.vault.root), found)
    return found


def stored(vault: Vault) -> dict[str, Rule]:
    return local.read_json(kinds.RULES.path(vault.root))
