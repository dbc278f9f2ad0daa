"""What project pages, decision notes and open questions say. Their author decides the status."""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from radar_hooks.core.git import git
from radar_hooks.core.settings.records import VaultSettings
from radar_hooks.handover.projects.collectors import page_words
from radar_hooks.handover.projects.collectors.authors import Authors
from radar_hooks.handover.projects.records import NoteContent
from radar_hooks.handover.projects.statements import Statement
from radar_hooks.knowledge.catalog import facts
from radar_hooks.knowledge.catalog.setters import Setter
from radar_hooks.vault.markdown import blocks, comments, dates, decoration, notices
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import links

TYPES = ("project", "decision", "question")
_DAY = 86_400
_BULLET = re.compile(rf"\s*{blocks.LIST_MARK} +(?:\[(?P<box>.)\] +)?(?P<text>\S.*)")
_BOX_STATES = {"x": "done", "X": "done", "-": "cancelled", "/": "running"}
_KINDS_OF_KEYS = {"status": "workstream", "next_action": "next", "waiting_on": "blocker"}


class _Section(NamedTuple):
    """What the headings say about the items under them."""

    kind: str = ""
    state: str = ""


class _Said(NamedTuple):
    statement: Statement
    under: tuple[str, ...] = ()  # the headings and list items that it stands under


class _Item(NamedTuple):
    indent: int
    text: str


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))


def read(
    note: Note, changed: float, setters: dict[str, Setter], settings: VaultSettings
) -> NoteContent:
    header = note.header
    authors = Authors(note, changed, setters, settings)
    note_type = facts.type_of(header)
    is_page = note_type not in ("decision", "question")
    names = header.texts("project", "projekt")
    if is_page:
        found = [_Said(one) for one in _from_header(note, authors, changed)]
        found += _from_lists(note, authors, changed)
        names = [*names, note.title, note.name, *header.texts("aliases")]
    else:
        # Its title stands for all of it, so a rewrite makes it another statement.
        rewrites = tuple(str(one.get("at")) for one in keys.signatures(header, "revised"))
        found = [_Said(_from_whole_note(note, note_type, authors, changed), rewrites)]
        names = names or _names_around(note)
    remote = header.text("repo", "repository", "remote")
    return {
        "page": is_page,
        "title": header.text("project", "projekt").strip("[]") or note.title,
        "corrected": _is_corrected(note, is_page),
        "corrected_places": _corrected_places(note),
        "names": [slug(name) for name in names],
        "whose": facts.whose(note),
        "repository": git.normal_remote(remote) or remote.lower(),
        "statements": [said.statement.dump() for said in found],
        "keys": {said.statement.id: _key(note, said) for said in found},
    }


def _key(note: Note, said: _Said) -> str:
    """Name what is said, wherever its note is filed and whichever line it is on."""
    one = said.statement
    what = [note.header.text("id") or note.title, *said.under, one.kind, one.state, one.text]
    return hashlib.sha256("\n".join(what).encode(errors="replace")).hexdigest()[:16]


def _is_corrected(note: Note, is_page: bool) -> bool:
    """A decision is one statement, so the correction of any of its sections is about it."""
    if "deprecated" in facts.read(note):
        return True
    return any(not is_page or not notice["part"] for notice in notices.read(note))


def _corrected_places(note: Note) -> list[str]:
    """Return the references of the lines in corrected sections."""
    parts = [notice["part"] for notice in notices.read(note) if notice["part"]]
    numbers = {number for part in parts for number in range(part.start, part.end)}
    return [_place(note, number) for number in sorted(numbers)]


def _place(note: Note, number: int) -> str:
    return f"{note.path}:{number + 1}"


def place_of(reference: str) -> tuple[str, int]:
    """Return the note that a reference names, and its line or 0."""
    path, _, key = reference.rpartition("#")
    if path and key in _KINDS_OF_KEYS:
        return path, 0
    path, _, line = reference.rpartition(":")
    if path and line.isdecimal():
        return path, int(line)
    return reference, 0


def _names_around(note: Note) -> list[str]:
    linked = [target.rpartition("/")[2].removesuffix(".md") for _, target in links.targets(note)]
    folders = note.path.split("/")[:-1]
    return [*note.topics, *note.tags, *linked, *folders]


def _from_whole_note(note: Note, kind: str, authors: Authors, changed: float) -> Statement:
    at = dates.moment(facts.read(note).get("as_of", "")) or changed
    if 0 <= changed - at < _DAY:
        at = changed  # the header gives only the day
    status = note.header.text("status")
    state = page_words.state(status)
    undecided = page_words.undecided_state(status)
    if kind == "decision" and undecided:
        kind = "proposal"
        state = undecided
    trust = authors.trust_in_whole()
    return Statement(kind, note.title, "vault", note.path, *trust, at, state=state)


def _from_header(note: Note, authors: Authors, changed: float) -> Iterator[Statement]:
    for key, kind in _KINDS_OF_KEYS.items():
        said = comments.strip(note.header.text(key) or ", ".join(note.header.texts(key))).strip()
        if not said:
            continue
        state = "open"
        if key == "status":
            state = page_words.state(said)
            said = f"{note.title}: {said}"
        elif page_words.means_nothing(said):
            continue
        # The other keys keep the page's time, which also tells when the project was last active.
        set_at = None
        if key == "next_action":
            set_at = authors.time_of_setting(key)
        place = f"{note.path}#{key}"
        trust = authors.trust_in_key(key)
        at = set_at or changed
        yield Statement(kind, said, "vault", place, *trust, at, state=state, dated=bool(set_at))


def _from_lists(note: Note, authors: Authors, at: float) -> Iterator[_Said]:
    headings = {heading.line: heading for heading in note.headings}
    if note.headings and note.headings[0].level == 1:
        del headings[note.headings[0].line]  # the title opens no section
    above: list[blocks.Heading] = []
    items: list[_Item] = []
    section = _Section()
    for number in blocks.prose(note.visible, note.body_line):
        if number in headings:
            above = [outer for outer in above if outer.level < headings[number].level]
            above.append(headings[number])
            section = _section_under(above)
            items = []
            continue
        bullet = _BULLET.match(note.visible[number])
        if not bullet:
            continue
        line = note.visible[number].expandtabs(4)
        item = _Item(len(line) - len(line.lstrip()), bullet["text"].strip())
        items = [outer for outer in items if outer.indent < item.indent]
        under = tuple(outer.text for outer in above) + tuple(outer.text for outer in items)
        items.append(item)
        if page_words.means_nothing(item.text):
            continue
        if bullet["box"] or section.kind:
            kind, state = _kind_and_state(section, bullet["box"] or "")
            place = _place(note, number)
            trust = authors.trust_in_line(number)
            said = bullet["text"]
            found = Statement(kind, said, "vault", place, *trust, at, state=state, dated=False)
            yield _Said(found, under)


def _section_under(above: list[blocks.Heading]) -> _Section:
    """The innermost heading that names a kind decides it, and it or those below it the state."""
    undecided = ""
    settled = False
    for heading in reversed(above):
        said = decoration.parts(heading.text).text
        undecided = undecided or page_words.undecided_state(said)
        settled = settled or page_words.is_settled(said)
        kind = page_words.section_kind(said)
        if kind == "decision":
            return _Section(kind, undecided)
        if kind and settled:
            return _Section(kind, "done")
        if kind:
            return _Section(kind)
    return _Section()


def _kind_and_state(section: _Section, box: str) -> tuple[str, str]:
    state = _BOX_STATES.get(box, section.state or "open")
    if section.kind == "decision":
        if section.state == "rejected" or state == "cancelled":
            return "proposal", "rejected"
        if state != "done" and (box or section.state):
            return "proposal", "proposed"
    return section.kind or "task", state
