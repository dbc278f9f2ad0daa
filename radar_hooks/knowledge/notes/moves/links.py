"""Plan and make the changes by which links and citations follow a batch of moves."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypedDict

from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import NotWritten, Refused, cause
from radar_hooks.core.texts import at_desk
from radar_hooks.knowledge.catalog import setters
from radar_hooks.knowledge.notes.moves import canvas, relinking
from radar_hooks.knowledge.notes.moves.candidates import Candidates
from radar_hooks.knowledge.notes.moves.journal import Rewrite
from radar_hooks.knowledge.notes.moves.relinking import Moves, Relinker, Targets
from radar_hooks.knowledge.sources import parse, repin
from radar_hooks.vault import linked
from radar_hooks.vault.files import contents, listing
from radar_hooks.vault.files.listing import FileSignature, Listing
from radar_hooks.vault.markdown.links import Link
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing import write
from radar_hooks.vault.writing.writer import Writer


class BrokenLink(TypedDict):
    path: str
    line: int
    link: str


class Updated(TypedDict):
    path: str
    links: int


@dataclass
class Outcome:
    updated: list[Updated] = field(default_factory=list)
    broken_links: list[BrokenLink] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    worth_retrying: bool = False


@dataclass
class _CanvasPlan:
    """The lines of its links are those of the file."""

    values: dict[canvas.Card, str] = field(default_factory=dict)
    mended: list[Link] = field(default_factory=list)
    left: list[Link] = field(default_factory=list)  # no target can be written for these
    broken: list[Link] = field(default_factory=list)  # unless the canvas is rewritten


class LinkUpdate:
    """Making one reads the notes concerned, and writes nothing. Notes go by their new paths.

    `present` may show some of the moves done. `begun` is what an interrupted run had planned.
    """

    def __init__(
        self,
        writer: Writer,
        present: Listing,
        moves: Moves,
        long_done: Moves,
        begun: dict[str, Rewrite],
    ) -> None:
        self._writer = writer
        self._moves = moves
        self._begun = begun
        self._origins = {target: source for source, target in {**long_done, **moves}.items()}
        known = [*present.notes, *filter(listing.is_note, present.skipped)]
        self._paths = {moves.get(path, path) for path in known} | self._origins.keys()
        self._relinker = Relinker(writer.vault, self._paths, moves, long_done)
        self._changes: dict[str, repin.Change] = {}  # by the old path
        self._citing: list[Note] = []
        self._due: dict[str, Targets] = {}  # the notes to rewrite, with the planned targets
        self._outcome = Outcome()
        self._unwritable: dict[str, str] = {}  # with the reason
        for path, why in sorted(present.skipped.items()):
            self._not_searched(path, why)
        self.rewrites = dict(begun)
        self._canvases: dict[str, _CanvasPlan] = {}
        candidates = Candidates(writer.vault, present)
        self._read(candidates.linking([*self._origins, *self._origins.values()]))
        self._read(candidates.citing(self._changes.values()))
        for path in sorted(present.canvases):
            try:
                self._canvases[path] = self._plan_canvas(path, write.read(writer.vault, path))
            except (OSError, ValueError, RecursionError, Refused, NotWritten) as error:
                self._not_searched(path, cause(error))

    def _read(self, sizes: dict[str, int]) -> None:
        for path, data in contents.read(self._writer.vault, sizes):
            path = self._moves.get(path, path)
            try:
                if isinstance(data, OSError):
                    raise data
                text = decode(data).text
            except (OSError, ValueError) as error:
                self._not_searched(path, cause(error))
                continue
            has_links = self._relinker.may_concern(path, text)
            may_cite = "sources" in text.lower()
            if not has_links and not may_cite and path not in self._origins:
                continue
            note = Note(path, data)
            if parse.listed(note):
                self._citing.append(note)
            self._plan(note, self._targets(note) if has_links else {})

    def _not_searched(self, path: str, why: str) -> None:
        self._outcome.warnings.append(
            at_desk.LINKS_LEFT.instead_of(f"{path} was not searched for links: {why}", path=path)
        )

    def finds_links_to(self, old_path: str) -> bool:
        return old_path in self._relinker.meant

    def _targets(self, note: Note) -> Targets:
        begun = self._begun.get(note.path)
        if begun and begun["before"] != _link_hash(note):
            return self._relinker.targets(note, settled=set(begun["written"]))
        return self._relinker.targets(note)

    def _plan(self, note: Note, targets: Targets) -> None:
        new = note
        if targets:
            self._due[note.path] = targets
            try:
                new = relinking.rewritten(note, targets)
            except Refused as error:
                self._unwritable[note.path] = error.message
            else:
                self._remember(note, targets)
        origin = self._origins.get(note.path, note.path)
        if new is not note or origin != note.path:
            self._changes[origin] = repin.Change(Note(origin, note.data), new)

    def _remember(self, note: Note, targets: Targets) -> None:
        planned = self.rewrites.get(note.path) or Rewrite(before=_link_hash(note), written=[])
        written = sorted({*planned["written"], *targets.values()})
        self.rewrites[note.path] = Rewrite(before=planned["before"], written=written)

    def _plan_canvas(self, path: str, data: bytes | None) -> _CanvasPlan:
        plan = _CanvasPlan()
        for number, card in enumerate(canvas.cards(data or b"")):
            if not card.is_file:
                self._plan_text(f"{path}#{number}", card, plan)
            elif new := self._relinker.new_path(card.value):
                link = Link("wiki", card.value, "", card.line, 0, 0)
                plan.values[card] = new
                plan.mended.append(link)
                plan.broken.append(link)
        return plan

    def _plan_text(self, name: str, card: canvas.Card, plan: _CanvasPlan) -> None:
        """A card's text is treated as a note beside the canvas."""
        if not self._relinker.may_concern(name, card.value):
            return
        note = Note(name, card.value.encode())
        targets = self._targets(note)
        plan.broken += [
            link._replace(line=card.line) for link in self._relinker.broken(name, targets)
        ]
        try:
            new = relinking.rewritten(note, targets)
        except Refused:
            plan.left += [link._replace(line=card.line) for link in targets]
            return
        for link, target in targets.items():
            (plan.mended if target else plan.left).append(link._replace(line=card.line))
        if new.data != note.data:
            plan.values[card] = new.data.decode()
            self._remember(note, targets)

    def _give_up(self, path: str, links: Iterable[Link], why: str) -> None:
        self._outcome.warnings.append(
            at_desk.LINKS_LEFT.instead_of(f"the links in {path} were not updated: {why}", path=path)
        )
        self._list(path, links)

    def _list(self, path: str, links: Iterable[Link]) -> None:
        for link in links:
            self._outcome.broken_links.append(
                {"path": path, "line": link.line + 1, "link": link.target}
            )

    def only_listed(self) -> Outcome:
        """Name the links that the moves break, and change none."""
        for path, targets in sorted(self._due.items()):
            self._list(path, self._relinker.broken(path, targets))
        for path, plan in self._canvases.items():
            self._list(path, plan.broken)
        return self._outcome

    def carry_out(self, records: setters.Records) -> Outcome:
        """Citations go first: once a note is rewritten, nothing tells which of them were fresh."""
        repins = self._repins()
        for path, changes in repins.items():
            self._repin(path, changes)
        failed = {path for path in self._due if not self._rewrite(path, records)}
        for path, changes in repins.items():
            in_vain = [one for one in changes if one.cited in failed and one.key == "version"]
            self._repin(path, [one.reversed() for one in in_vain])
        for path in self._canvases:
            self._rewrite_canvas(path)
        return self._outcome

    def _repins(self) -> dict[str, list[repin.Repin]]:
        if not self._citing:
            return {}
        ids = {
            path: {"_id": change.old.header.text("id")}
            for path, change in self._changes.items()
            if change.old.header.text("id")
        }
        old_paths = {self._origins.get(path, path): FileSignature() for path in self._paths}
        before = NoteSet(self._writer.vault, ids, old_paths, cache="")
        found = {}
        for note in self._citing:
            origin = self._origins.get(note.path, note.path)
            found[note.path] = repin.needed(note, origin, before, self._changes)
        return found

    def _repin(self, path: str, repins: list[repin.Repin]) -> None:
        if not repins:
            return
        try:
            self._writer.rewrite(path, lambda old: repin.apply(path, old, repins))
        except (Refused, NotWritten) as error:
            self._outcome.warnings.append(
                at_desk.SOURCES_LEFT.instead_of(
                    f"the sources of {path} were not updated, "
                    f"so it may count as stale: {error.message}",
                    path=path,
                )
            )

    def _rewrite(self, path: str, records: setters.Records) -> bool:
        """The targets are worked out again, since an editor may have saved the note meanwhile."""
        targets = self._due[path]
        if path in self._unwritable:
            self._give_up(path, targets, self._unwritable[path])
            return False

        def change(old: bytes | None) -> bytes:
            nonlocal targets
            note = names.parse_note(path, old)
            targets = self._targets(note)
            new = relinking.rewritten(note, targets)
            # This comes first, so that an agent's words never stand there without their record.
            setters.carry(self._writer, new, records.for_note(note))
            return new.data

        try:
            self._writer.rewrite(path, change)
        except (Refused, NotWritten) as error:
            self._give_up(path, targets, error.message)
            self._outcome.worth_retrying = True
            return False
        left = [link for link, target in targets.items() if not target]
        self._report(path, len(targets) - len(left), left)
        return True

    def _rewrite_canvas(self, path: str) -> None:
        plan = self._canvases[path]

        def change(old: bytes | None) -> bytes:
            nonlocal plan
            try:
                plan = self._plan_canvas(path, old)
            except ValueError as error:
                raise Refused(f"it is no canvas any more: {error}") from error
            return canvas.rewritten(path, old, plan.values)

        try:
            if plan.values:
                self._writer.rewrite(path, change)
        except (Refused, NotWritten) as error:
            self._give_up(path, plan.mended + plan.left, error.message)
            self._outcome.worth_retrying = True
        else:
            self._report(path, len(plan.mended), plan.left)

    def _report(self, path: str, mended: int, left: list[Link]) -> None:
        if left:
            self._give_up(path, left, "a wiki link cannot hold the new path")
        if mended:
            self._outcome.updated.append({"path": path, "links": mended})


def _link_hash(note: Note) -> str:
    targets = [link.target for link in linked.links_of(note)]
    return write.sha256(json.dumps(targets).encode())
