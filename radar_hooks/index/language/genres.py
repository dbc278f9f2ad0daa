"""Whether a note is a lesson, a record of past work or neither. The indexer judges this."""

from __future__ import annotations

from radar_hooks.index.language.spelling import fold_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.vault.markdown.note import Note

LESSON = "lesson"
RECORD = "record"
OTHER = "other"

_LESSON_NAMES = """
    adr adrs caveats convention conventions decision decisions faq gotcha gotchas guideline
    guidelines howto howtos knowledge learned learning learnings learnt lesson lessons limitations
    pitfall pitfalls playbook playbooks postmortem postmortems rule rules runbook runbooks traps
    troubleshooting
    anleitung anleitungen entscheidung entscheidungen erfahrungen erkenntnis erkenntnisse fallen
    fallstricke fehlerbehebung gelernt gelerntes konventionen lehre lehren lektion lektionen regel
    regeln richtlinie richtlinien stolperfalle stolperfallen stolpersteine wissen
"""
_RECORD_NAMES = """
    archive archived changelog changelogs completed contributing daily diary done journal meeting
    meetings minutes pr readme recap report reports standup standups summaries summary verification
    worklog
    abgeschlossen abschlussbericht aenderungsprotokoll archiv bericht berichte besprechung
    besprechungen erledigt protokolle sitzungsprotokoll statusbericht tagebuch tagesnotizen
    wochenbericht zusammenfassung zusammenfassungen
"""
_BY_NAME = {
    **dict.fromkeys(_LESSON_NAMES.split(), LESSON),
    **dict.fromkeys(_RECORD_NAMES.split(), RECORD),
}
_TYPE_KEYS = ("type", "typ", "art", "category", "kategorie")
_FINISHED = frozenset("complete completed done closed erledigt abgeschlossen".split())
# How the headings of each start.
_HEADINGS = {
    LESSON: (
        "lesson|learning|key learning|what i learned|what we learned|gotcha|pitfall|root cause|"
        "cause|symptom|workaround|consequences|prevention|ursache|abhilfe|lehre|gelernt|"
        "erkenntnis|stolper|fallstrick|konsequenzen"
    ),
    RECORD: (
        "accomplishments|changes made|files changed|files created|files modified|commits|"
        "task commits|what was done|work done|test results|attendees|unreleased|teilnehmer|"
        "erledigt|geaenderte dateien|durchgefuehrt|was wurde gemacht|testergebnis"
    ),
}
_WARNINGS = frozenset(
    "never always avoid beware must don't nie niemals immer vermeide achtung vorsicht".split()
)
_WORDS_PER_WARNING = 60  # a text that warns this often is made of rules
_MAX_CHARS = 20_000


def of(note: Note) -> str:
    """What a note says of itself comes first, then where it lies, and then how it is written."""
    *folders, _ = note.path.split("/")
    stated = [text for key in _TYPE_KEYS for text in note.header.texts(key)]
    for name in [*stated, note.name, *reversed(folders), *note.tags]:
        words = _words(name)
        if name != note.name or len(words) == 1:
            genre = _named(words)
            if genre:
                return genre
    # In a longer name the word may be the subject, as in "Export of a report fails".
    by_name = _named(_words(note.name)[-1:]) or _named(_words(note.title.partition(":")[0])[-1:])
    return _by_headings(note) or by_name or _by_status(note) or _by_warnings(note) or OTHER


def _words(name: str) -> list[str]:
    return "".join([char if char.isalpha() else " " for char in fold_word(name)]).split()


def _named(words: list[str]) -> str:
    """The last word says what a name stands for, as in "team-rules"."""
    if not words:
        return ""
    return _BY_NAME.get(words[-1], "")


def _by_headings(note: Note) -> str:
    """A long document has a heading of every sort, so they must make up a fair part of it."""
    headings = [" ".join(_words(one.text)) for one in note.headings if one.level > 1]
    for genre in (RECORD, LESSON):
        starts = tuple(_HEADINGS[genre].split("|"))
        count = sum([heading.startswith(starts) for heading in headings])
        if count and 5 * count >= len(headings):
            return genre
    return ""


def _by_status(note: Note) -> str:
    if fold_word(note.header.text("status")) in _FINISHED:
        return RECORD
    return ""


def _by_warnings(note: Note) -> str:
    text = note.body[:_MAX_CHARS].lower()
    at_most = sum(map(text.count, _WARNINGS))
    if not at_most:
        return ""
    words = text.split()
    if at_most * _WORDS_PER_WARNING < len(words):
        return ""
    warnings = sum([word.strip("*_:!.,") in _WARNINGS for word in words])
    if warnings and warnings * _WORDS_PER_WARNING >= len(words):
        return LESSON
    return ""
