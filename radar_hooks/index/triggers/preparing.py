"""Work out all that a hook needs to know about a note's triggers."""

from radar_hooks.core import lazy_re
from radar_hooks.core.secrets import secrets
from radar_hooks.index.records import Facts, Trigger
from radar_hooks.index.triggers import passages, when, wording
from radar_hooks.index.triggers.passages import Paragraph
from radar_hooks.vault.markdown.note import Note

_SCRIPT = lazy_re.compile(
    r"[^*]*\.(?:(?:ba|z)?sh|ps1|bat|cmd)|(?:\./|(?:.*/)?(?:scripts|bin)/)[\w/-]+(?:\.(?:py|rb|pl|m?[jt]s))?"
)
_LETTERS = lazy_re.compile(r"[a-z]+")
_MAX_TITLE = 100


def triggers(note: Note, facts: Facts) -> list[Trigger]:
    if "deprecated" in facts:
        return []
    found = when.of(note)
    if not found.entries:
        return []
    paragraphs = passages.paragraphs(note)
    if note.title_line is not None:
        paragraphs = [one for one in paragraphs if one.line != note.title_line + 1] or paragraphs
    return [_trigger(note, facts, entry, found.is_guessed, paragraphs) for entry in found.entries]


def _trigger(
    note: Note, facts: Facts, entry: str, is_guessed: bool, paragraphs: list[Paragraph]
) -> Trigger:
    entry = wording.plain(entry)
    clue = _clue(entry)
    passage = passages.around(paragraphs, [entry.rstrip("*"), clue]) or [Paragraph(1, "")]
    text = passages.joined(passage)
    mentions = list(wording.mentions(text))
    is_edited = any(one.is_about_editing for one in mentions if one.code == entry)
    advised = [one for one in mentions if not one.is_warned and one.code]
    corrections = [
        one["text"]
        for one in facts.get("_corrected_sections", [])
        if one["first"] <= passage[-1].line and passage[0].line <= one["last"]
    ]
    return {
        "when": entry,
        "clue": clue,
        "is_command": not (is_guessed and is_edited and wording.is_path(entry)),
        "is_path": is_edited or not _SCRIPT.fullmatch(entry),
        "remedies": [_completed(entry, one.code) for one in advised],
        "precautions": [one.code for one in advised if one.comes_first],
        "line": passage[0].line,
        "title": secrets.mask(note.title)[:_MAX_TITLE],
        "text": text,
        "correction": "; ".join(filter(None, [*corrections, facts.get("corrected")])),
    }


def _completed(entry: str, advice: str) -> str:
    if not wording.is_addition(advice):
        return advice
    if advice.startswith("-"):
        return f"{entry} {advice}"
    return f"{advice} {entry}"


def _clue(entry: str) -> str:
    """Return letters that every matching call holds, however it is spelled."""
    operands = [word for word in entry.lower().split() if not word.startswith("-")]
    for name in reversed("/".join(operands).replace("\\", "/").split("/")):
        letters = _LETTERS.search(name)
        if letters:
            return letters[0]
    return ""
