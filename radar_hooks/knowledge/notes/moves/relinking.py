"""What a note's links must say to lead where they did, once some notes have moved."""

import os
import posixpath
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from radar_hooks.core.errors import Refused
from radar_hooks.core.folding import compose, fold
from radar_hooks.core.texts import at_desk
from radar_hooks.vault.files import listing
from radar_hooks.vault.linked import links_of
from radar_hooks.vault.markdown import blocks, link_writing
from radar_hooks.vault.markdown import links as reader
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.markdown.links import Link
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import links, names
from radar_hooks.vault.names.attachments import Attachments
from radar_hooks.vault.writing import splice

# From the path that a note had to the one that it has afterwards.
Moves = Mapping[str, str]
# The new target of each link that needs one. It is empty if the link's style cannot say it.
Targets = dict[Link, str]


class _Layout(NamedTuple):
    """Where the notes were at an earlier time."""

    resolver: links.Resolver
    moves: Moves
    origins: Moves


class Relinker:
    """All paths are those after the moves.

    `long_done` are moves of which nobody knows whether their links were mended. For them, only a
    link that leads nowhere is changed.
    """

    def __init__(self, vault: Vault, paths: Iterable[str], moves: Moves, long_done: Moves) -> None:
        paths = list(paths)
        self._vault = vault
        self._attachments = Attachments(vault)
        self._after = links.Resolver(paths)
        self._layouts = [_layout(paths, moves)]
        if long_done:
            self._layouts.append(_layout(paths, {**long_done, **moves}))
        self._moved = self._layouts[-1].origins
        self._new_paths = {fold(old): (old, new) for new, old in self._moved.items()}
        self.meant: set[str] = set()  # the old paths that the links so far have led to
        ends = [*self._moved, *self._moved.values()]
        self._names = {fold(posixpath.basename(path)).rpartition(".")[0] for path in ends}

    def may_concern(self, path: str, text: str) -> bool:
        """This quick look spares most notes the reading of their links."""
        if not reader.may_hold(text) and "superseded_by" not in text:
            return False
        if path in self._moved:
            return True
        folded = fold(text)
        decoded = reader.decoded(text)
        if decoded != text:
            folded += fold(decoded)
        return any(name in folded for name in self._names)

    def targets(self, note: Note, settled: Collection[str] = ()) -> Targets:
        """Links whose target is among the `settled` ones stay as they are."""
        found = {}
        for link in links_of(note):
            if link.target in settled or not links.is_local(link.style, link.target):
                continue
            new = self._new_target(note.path, link)
            if new is not None and new != link.target:
                found[link] = new
        return found

    def new_path(self, path: str) -> str | None:
        """Follow a whole path, as the card of a canvas holds it."""
        if fold(path) not in self._new_paths:
            return None
        old, new = self._new_paths[fold(path)]
        if self._after.find("", f"/{path}") not in (None, new):
            return None  # a drive that tells letter case apart has both
        self.meant.add(old)
        return compose(new) if compose(new) != path else None

    def broken(self, path: str, targets: Targets) -> Targets:
        """Leave out the wiki links that still lead to their note, though others fit them too."""

        def holds(link: Link, new: str) -> bool:
            found = _find(self._after, path, link, link.target)
            return (
                link.style == "wiki"
                and bool(found)
                and found == _find(self._after, path, link, new)
            )

        return {link: new for link, new in targets.items() if not holds(link, new)}

    def _new_target(self, path: str, link: Link) -> str | None:
        for layout in self._layouts:
            origin = layout.origins.get(path, path)
            meant = _find(layout.resolver, origin, link, link.target)
            if meant:
                self.meant.add(meant)
                return self._to_note(layout, path, link, meant)
            file = self._file_beside(origin, link) if path in self._moved else None
            if file:
                return self._to_file(path, link, file)
        return self._to_namesake(path, link)

    def _to_namesake(self, path: str, link: Link) -> str | None:
        """Name an attachment's path if, from the note's new place, its name means another one."""
        origin = self._layouts[0].origins.get(path)
        if not origin or link.style != "wiki" or links.note_target(link.style, link.target):
            return None
        meant = self._attachments.find(origin, link.target)
        if not meant or meant == self._attachments.find(path, link.target):
            return None
        if not link_writing.can_hold(link, meant):
            return ""
        return compose(meant)

    def _to_note(self, layout: _Layout, path: str, link: Link, meant: str) -> str | None:
        origin = layout.origins.get(path, path)
        goal = layout.moves.get(meant, meant)
        # Other programs than Obsidian follow a Markdown link only as a path from its note.
        is_path = link.style != "wiki" and _leads(origin, link.target, meant)
        holds = _find(self._after, path, link, link.target) == goal
        if is_path:
            holds = holds and _leads(path, link.target, goal)
        elif not layout.resolver.is_ambiguous(origin, link.target):
            holds = holds and not self._after.is_ambiguous(path, link.target)
        if holds:
            return None
        for target in _spellings(path, link, goal, is_path):
            is_sure = not self._after.is_ambiguous(path, target)
            leads_there = _find(self._after, path, link, target) == goal
            if is_sure and leads_there and link_writing.can_hold(link, target):
                return target
        return ""

    def _file_beside(self, origin: str, link: Link) -> str | None:
        """Find the attachment, folder or ignored note that a relative link leads to."""
        is_by_name = link.style == "wiki" and not link.target.startswith(("./", "../"))
        if is_by_name or link.target.startswith("/") or "\0" in link.target:
            return None
        could_mean_two = "/" in origin and links.starts_at_root(link.style, link.target)
        if could_mean_two and self._exists(link.target):
            return None
        file = posixpath.normpath(posixpath.join(posixpath.dirname(origin), link.target))
        return file if self._exists(file) else None

    def _exists(self, file: str) -> bool:
        paths = [self._vault.path(one) for one in (file, names.with_suffix(file))]
        return any(os.path.lexists(os.path.normpath(path)) for path in paths)

    def _to_file(self, path: str, link: Link, file: str) -> str | None:
        if _leads(path, link.target, file):
            return None
        target = _relative(path, link, file)
        if "/" in path and links.starts_at_root(link.style, target) and self._exists(target):
            target = f"./{target}"
        if link.target.endswith("/"):
            target += "/"
        if not link_writing.can_hold(link, target):
            return ""
        return target


def _layout(paths: list[str], moves: Moves) -> _Layout:
    origins = {target: source for source, target in moves.items()}
    return _Layout(links.Resolver(origins.get(path, path) for path in paths), moves, origins)


def _find(resolver: links.Resolver, path: str, link: Link, target: str) -> str | None:
    """Return the note to which the link would lead with this target."""
    wanted = links.note_target(link.style, target)
    if not wanted:
        return None
    return resolver.find(path, wanted)


def _leads(path: str, target: str, goal: str) -> bool:
    """Tell whether the target is a plain path from the note to the goal."""
    reached = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
    return fold(goal) in (fold(reached), fold(names.with_suffix(reached)))


def _spellings(path: str, link: Link, goal: str, is_path: bool) -> list[str]:
    """Return the ways to name the goal, the one that is most like the link's own first."""
    whole = compose(goal)
    short = whole.removesuffix(".md")
    if not listing.is_note(link.target) and not listing.is_note(short):
        whole = short
    name = posixpath.basename(whole)
    relative = _relative(path, link, whole)
    if link.target.startswith("/"):
        return [f"/{whole}", name]
    if is_path or link.target.startswith(("./", "../")):
        return [relative, f"./{relative}", whole, name]
    if "/" in link.target:
        return [whole, f"/{whole}", name]
    return [name, whole, f"/{whole}"]


def _relative(path: str, link: Link, goal: str) -> str:
    here = compose(path).split("/")[:-1]
    there = [part for part in goal.split("/") if part != "."]
    while here and len(there) > 1 and here[0] == there[0]:
        del here[0], there[0]
    target = "/".join([".."] * len(here) + there) or "."
    needs_dot = link.style == "wiki" or link.target.startswith("./")
    if needs_dot and not target.startswith("../"):
        return f"./{target}"
    return target


def rewritten(note: Note, targets: Targets) -> Note:
    """Return the note with the new targets, or refuse if it would not read as intended."""
    targets = {link: target for link, target in targets.items() if target}

    def edit(raw: str, newline: str) -> str:
        only_ascii = not note.encoding.startswith("utf")
        return "".join(link_writing.retargeted(blocks.split_lines(raw), targets, only_ascii))

    new = names.parse_note(note.path, splice.apply(note.path, note.data, edit))
    intended = [compose(targets.get(link, link.target)) for link in links_of(note)]
    is_as_intended = [compose(link.target) for link in links_of(new)] == intended
    if not is_as_intended or _shape(new) != _shape(note):
        said = (
            f"cannot write {note.path}: the new path has a sign that would break a link or "
            "the header"
        )
        raise Refused(
            at_desk.BREAKS_LINK.instead_of(said, path=note.path),
            "Change the link in an editor.",
        )
    return new


def _shape(note: Note) -> tuple[bool, list[str], int]:
    values = note.header.values
    return bool(note.header.problem), list(values), len(header.flatten(values))
