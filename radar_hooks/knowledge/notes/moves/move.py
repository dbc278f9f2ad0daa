"""File notes, and let the links follow them."""

import contextlib
import os
import posixpath
from typing import TypedDict

from radar_hooks.core.errors import NotWritten, Refused
from radar_hooks.core.folding import compose, fold
from radar_hooks.core.texts import at_desk
from radar_hooks.knowledge.catalog import review_items, setters
from radar_hooks.knowledge.notes import checks, mute
from radar_hooks.knowledge.notes.moves import journal as move_journal
from radar_hooks.knowledge.notes.moves.journal import Journal
from radar_hooks.knowledge.notes.moves.links import BrokenLink, LinkUpdate, Outcome, Updated
from radar_hooks.knowledge.notes.moves.relinking import Moves
from radar_hooks.vault import muted
from radar_hooks.vault.copies import versions
from radar_hooks.vault.drive import lock
from radar_hooks.vault.files import listing
from radar_hooks.vault.files.listing import Listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import lookup, names, owners
from radar_hooks.vault.writing import write
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written

_ONE_BATCH_AT_A_TIME = ".radar/moving"


_Origin = TypedDict("_Origin", {"from": str})  # a class cannot have a field called `from`


class Filed(Written, _Origin):
    pass


class Moved(Filed):
    broken_links: list[BrokenLink]


class MovedNotes(TypedDict):
    moved: list[Filed]
    updated: list[Updated]
    broken_links: list[BrokenLink]
    warnings: list[str]


@operation("move", notes=["note"], paths=["destination"], destructive=True, refuses_secrets=True)
def move(writer: Writer, note: str, destination: str) -> Moved:
    """This is a batch of one note, with the shorter result that programs rely on."""
    batch = move_notes(writer, [note], [destination])
    result: Moved = {**batch["moved"][0], "broken_links": batch["broken_links"]}
    if batch["warnings"]:
        result["warnings"] = batch["warnings"]
    return result


@operation(
    "move_notes",
    notes=["notes"],
    paths=["destinations"],
    destructive=True,
    refuses_secrets=True,
    repeatable=True,
)
def move_notes(
    writer: Writer,
    notes: list[str],
    destinations: list[str],
    update_links: bool = False,
) -> MovedNotes:
    """Each note has a destination of its own."""
    vault = writer.vault
    if not notes or len(destinations) != len(notes):
        raise Refused("each note needs one destination", "Name the notes and where they go.")
    write.check_format(vault)
    with lock.hold(vault, _ONE_BATCH_AT_A_TIME):
        present = listing.scan(vault)
        interrupted = move_journal.read(vault)
        wanted: dict[str, str] = {}
        for note, destination in zip(notes, destinations, strict=True):
            source, target = _find(vault, present, interrupted, note, destination)
            if wanted.setdefault(source, target) != target:
                raise Refused(f"cannot move {source} to two places", "Name it once.")
        waiting = _waiting(vault, wanted)
        _check_names_are_free(vault, waiting, wanted)
        outcomes = _carry_out(writer, present, interrupted, wanted, update_links)
    warnings = [warning for outcome in outcomes for warning in outcome.warnings]
    updated = [note for outcome in outcomes for note in outcome.updated]
    broken = [link for outcome in outcomes for link in outcome.broken_links]
    linking = {note["path"] for note in updated} | {link["path"] for link in broken}
    hidden = {path for path in linking if not owners.may_name(vault, path)}
    if any(link["path"] in hidden for link in broken):
        warnings.append("this breaks links in another project's notes; tell the person")
    return {
        "moved": [_filed(vault, source, wanted[source], source in waiting) for source in wanted],
        "updated": [note for note in updated if note["path"] not in hidden],
        "broken_links": [link for link in broken if link["path"] not in hidden],
        "warnings": list(dict.fromkeys([*writer.warnings, *warnings])),
    }


def finish_interrupted(writer: Writer) -> tuple[list[str], list[str]]:
    """Mend the links of a batch that was cut off, and move nothing.

    Return the notes that were rewritten, and what is left for a person.
    """
    vault = writer.vault
    if not move_journal.read(vault):
        return [], []
    with lock.hold(vault, _ONE_BATCH_AT_A_TIME):
        interrupted = move_journal.read(vault)
        if not interrupted:
            return [], []  # it was still under way
        left = [
            f"an interrupted move did not take {source} to {target}"
            for source, target in _waiting(vault, interrupted["moves"]).items()
        ]
        (outcome,) = _carry_out(writer, listing.scan(vault), interrupted, {}, update_links=False)
    for link in outcome.broken_links:
        left.append(f"a move broke the link to {link['link']} in {link['path']}:{link['line']}")
    return [note["path"] for note in outcome.updated], left


def with_only_note(result: MovedNotes) -> dict[str, object]:
    """Give the result for a single note the keys that `move` has."""
    if len(result["moved"]) == 1:
        return {**result["moved"][0], **result}
    return dict(result)


def _find(
    vault: Vault, present: Listing, interrupted: Journal | None, note: str, destination: str
) -> tuple[str, str]:
    """Return the note's old and new path. It may be at the new one already."""
    gone = ""
    with contextlib.suppress(Refused):  # a title need not be a path
        gone = lookup.place(vault, names.with_suffix(names.relative(vault.root, note)))
    if interrupted and gone in interrupted["moves"]:
        target = target_path(vault, gone, destination)
        if move_journal.has_moved(vault, gone, target):
            return gone, target
    try:
        source = lookup.resolve(vault, note, present)
    except names.NoSuchNote:
        if not gone:
            raise
        target = target_path(vault, gone, destination)
        if not move_journal.has_moved(vault, gone, target):
            raise
        return gone, target
    if checks.is_the_board(vault, source):
        raise Refused(
            at_desk.BOARD_STAYS.instead_of(
                f"cannot move {source}: every machine looks for the board there", path=source
            ),
            "Change `board` in vault.toml.",
        )
    return source, target_path(vault, source, destination)


def target_path(vault: Vault, source: str, destination: str) -> str:
    """The destination is a folder, unless it ends in the name of a note."""
    old_name = posixpath.basename(source)
    folder, name = os.path.split(destination.replace("\\", "/"))
    if not name or not listing.is_note(name):
        folder = destination
        name = old_name
    target = names.relative(vault.root, f"{names.confined(vault, folder or '.')}/{name}")
    lookup.place(vault, target)  # an agent may neither hide a note, nor learn which names are taken
    if target == source:
        return target
    if name == old_name:
        names.portable(posixpath.dirname(target))  # a name that exists already is not judged
    else:
        names.portable(target)
    return target


def _waiting(vault: Vault, wanted: Moves) -> dict[str, str]:
    return {
        source: target
        for source, target in wanted.items()
        if source != target and not move_journal.has_moved(vault, source, target)
    }


def _check_names_are_free(vault: Vault, waiting: Moves, wanted: Moves) -> None:
    clashes = []
    claimed: dict[str, str] = {}
    for source, target in wanted.items():
        rival = claimed.setdefault(fold(target), source)
        folders = [folder.rstrip("/") for folder in listing.folders_above(target)]
        files = [folder for folder in folders if os.path.isfile(vault.path(folder))]
        if rival != source:
            clashes.append(
                at_desk.SAME_TARGET.instead_of(
                    f"{rival} and {source} would both be {target}",
                    one=rival,
                    other=source,
                    path=target,
                )
            )
        elif files:
            clashes.append(
                at_desk.NO_FOLDER.instead_of(f"{files[0]} is a file, not a folder", path=files[0])
            )
        elif source in waiting and write.is_taken(vault, source, target):
            clashes.append(at_desk.TAKEN.instead_of(f"{target} exists", path=target))
    if clashes:
        why = "; ".join(dict.fromkeys(clashes))
        raise Refused(
            at_desk.NOT_MOVED.instead_of(
                f"nothing was moved: {why}", why=" ".join(dict.fromkeys(clashes))
            ),
            "Choose another name or folder.",
        )


def _carry_out(
    writer: Writer, present: Listing, interrupted: Journal | None, wanted: Moves, update_links: bool
) -> list[Outcome]:
    vault = writer.vault
    outcomes = []
    if interrupted:
        # Of its notes that have not moved yet, only those go that are asked for again.
        interrupted["moves"] = {
            source: target
            for source, target in interrupted["moves"].items()
            if wanted.get(source) == target or move_journal.has_moved(vault, source, target)
        }
        outcomes.append(_run(writer, present, interrupted, {}))
        if update_links == interrupted["update_links"] or not update_links:
            finished = interrupted["moves"]
            wanted = {
                source: target
                for source, target in wanted.items()
                if finished.get(source) != target
            }
        present = listing.scan(vault)
    wanted = {source: target for source, target in wanted.items() if source != target}
    if wanted:
        moves = _waiting(vault, wanted)
        long_done = {source: wanted[source] for source in wanted if source not in moves}
        journal = Journal(moves=moves, update_links=update_links, rewrites={})
        outcomes.append(_run(writer, present, journal, long_done))
    return outcomes


def _run(writer: Writer, present: Listing, journal: Journal, long_done: Moves) -> Outcome:
    """No link is rewritten before every note has moved, so a new run can tell what each meant."""
    vault = writer.vault
    moves = journal["moves"]
    waiting = _waiting(vault, moves)
    for source in waiting.keys() - present.notes.keys():  # an ignored note can be moved too
        present.notes[source] = listing.signature(os.stat(vault.path(source)))
    update = LinkUpdate(writer, present, moves, long_done, journal["rewrites"])
    for source, target in long_done.items():
        # A note at the destination proves nothing, since the name may just be mistyped.
        has_links_to_mend = journal["update_links"] and update.finds_links_to(source)
        if not has_links_to_mend and not move_journal.was_last(vault, source, target):
            raise names.NoSuchNote(
                at_desk.GONE.instead_of(f"there is no note {source}", path=source),
                "Find it with `radar-hooks search`.",
            )
    if journal["update_links"]:
        journal["rewrites"] = update.rewrites
    move_journal.remember(vault, {**long_done, **moves})
    writer.put(move_journal.FILE, journal)
    origins = {target: source for source, target in moves.items()}
    old_paths = [origins.get(path, path) for path in present.notes]
    records = setters.Records(vault, old_paths)
    _move_all(writer, journal, waiting, records)
    outcome = update.carry_out(records) if journal["update_links"] else update.only_listed()
    if not outcome.worth_retrying:
        move_journal.close(vault)
    return outcome


def _move_all(writer: Writer, journal: Journal, waiting: Moves, records: setters.Records) -> None:
    vault = writer.vault
    items = review_items.whole_items(vault)
    under_review = {fold(path) for item in items for path in item["notes"]}
    for source, target in journal["moves"].items():
        if writer.abandoned:
            raise NotWritten(f"did not move {source}: the drive took too long")
        if source in waiting:
            try:
                writer.note_receipt(write.move(vault, source, target))
            except (Refused, NotWritten) as error:
                fix = f"{error.fix} Then run the same move again, which finishes the others."
                raise type(error)(error.message, fix) from error
        else:
            versions.follow(vault, source, target)
        writer.touched += [source, target]
        with contextlib.suppress(Refused):  # a file that is no text can still be moved
            note = names.read_note(vault, target)
            setters.carry(writer, note, records.for_note(names.parse_note(source, note.data)))
        if fold(source) in under_review:
            review_items.follow(writer, source, target)
        if source in waiting or compose(source) in muted.listed(vault):
            mute.follow(writer, source, target)


def _filed(vault: Vault, source: str, target: str, changed: bool) -> Filed:
    sha256 = write.sha256(write.read(vault, target) or b"")
    return {"path": target, "sha256": sha256, "changed": changed, "from": source}
