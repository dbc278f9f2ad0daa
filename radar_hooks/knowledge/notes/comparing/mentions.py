"""The other notes that speak of a path or host which a correction is about."""

from typing import TypedDict

from tantivy import Occur
from tantivy import Query as Clause

from radar_hooks.core import lazy_re
from radar_hooks.core.errors import Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.index import store
from radar_hooks.index.language import analysis
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.knowledge.catalog import facts, index
from radar_hooks.knowledge.notes import checks
from radar_hooks.knowledge.notes.comparing import values
from radar_hooks.knowledge.notes.comparing.values import Value
from radar_hooks.vault import scope
from radar_hooks.vault.markdown import notices, outline
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names

_NAME = lazy_re.compile(r"\w[\w-]*")
# A host without a domain shows only by its place: "host tower", "root@tower", "tower:/srv", "nas2".
_BARE_HOST = lazy_re.compile(
    r"(?:\b(?i:host|hostname|rechner):? [`*]*|\bssh (?![\w.-]*@)|\w@|\\\\)"
    r"([a-z][\w-]+)(?![\w-]|\.\w)"
    r"|(?<![\w.-])([a-z][\w-]+)(?=:/\w)"
    r"|(?<![\w./-])([a-z]{2,20}-?\d{1,3})(?![\w/-]|\.\w)"
)
_MOST_PLACES = 8
_MOST_SECTIONS = 100  # for each place
_MOST_NOTES = 20


class Mention(TypedDict):
    path: str
    place: str  # the path or host


def of_corrected(vault: Vault, path: str, heading: str, reason: str) -> list[Mention]:
    """Look for the places in the corrected text: those that the reason names, or else all."""
    corrected = _corrected_text(names.read_note(vault, path), heading)
    stated = values.places(corrected)
    given = values.places(reason) + _bare_hosts(reason)
    blamed = [place for place in given if _speaks_of(corrected, place)]
    blamed += [place for place in _bare_hosts(corrected) if _speaks_of(reason, place)]
    places = list(dict.fromkeys(blamed or stated))[:_MOST_PLACES]
    if not places:
        return []
    index.make_ready(vault)
    sections = store.Index(vault.root).for_search(vault)
    seen = {path}
    found: list[Mention] = []
    for place in places:
        for other in _holders(sections, place):
            if (
                other not in seen
                and len(found) < _MOST_NOTES
                and _needs_a_look(vault, other, place)
            ):
                found.append({"path": other, "place": secrets.mask(place.text)})
            seen.add(other)
    return found


def _corrected_text(note: Note, heading: str) -> str:
    """Notices are left out, since they name what is right."""
    numbers = set(range(len(note.visible)))
    if heading:
        part = outline.named(outline.read(note), heading)[0]
        numbers = set(range(part.start, part.end))
    for notice in notices.read(note):
        numbers -= set(range(notice["first"] - 1, notice["last"]))
    return "\n".join(note.visible[number] for number in sorted(numbers))


def _bare_hosts(text: str) -> list[Value]:
    found = ["".join(groups) for groups in _BARE_HOST.findall(text)]
    return [Value("name", name.lower()) for name in dict.fromkeys(found) if analysis.terms(name)]


def _speaks_of(text: str, place: Value) -> bool:
    if place.kind == "name":
        return place.text in _NAME.findall(text.lower())
    if place.kind == "host":
        return place in values.places(text)
    return any(values.covers(place, other) for other in values.places(text))


def _holders(sections: store.Index, place: Value) -> list[str]:
    """A path's words also find the paths below it, which the index holds under other terms."""
    terms = analysis.terms(place.text)
    clauses = [(Occur.Should, sections.term("terms", term)) for term in terms]
    matches = sections.find(Clause.boolean_query(clauses), _MOST_SECTIONS)
    found = [Candidate(sections, address) for _, address in matches]
    return sorted({one.path for one in found if _speaks_of("\n".join(one.shown["lines"]), place)})


def _needs_a_look(vault: Vault, path: str, place: Value) -> bool:
    """The index may still hold a note that is gone, or that is now kept from the caller."""
    try:
        note = names.read_note(vault, checks.changeable(vault, path))
    except Refused:
        return False
    if scope.hides(vault, path, facts.whose(note)):
        return False
    warned = [one["text"] for one in notices.read(note)]
    return not _speaks_of("\n".join(warned), place)
