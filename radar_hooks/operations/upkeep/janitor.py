"""Repair what is unambiguous and lossless, and report the rest. No note is moved or deleted."""

import contextlib
import functools
import os
import posixpath

from radar_hooks.core.errors import RadarError, cause
from radar_hooks.core.folding import fold
from radar_hooks.core.secrets import secrets
from radar_hooks.core.store import kinds, local
from radar_hooks.handover.board import overview
from radar_hooks.knowledge.catalog import announce, index, review_items, setters
from radar_hooks.knowledge.catalog.waiting import in_inbox
from radar_hooks.knowledge.notes.moves import move
from radar_hooks.knowledge.review import queue
from radar_hooks.knowledge.upkeep import findings, note_checks
from radar_hooks.operations.upkeep import janitor_report
from radar_hooks.operations.upkeep.janitor_report import JanitorReport as JanitorReport
from radar_hooks.vault import conflict_copies, marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies import kept_copies, privacy
from radar_hooks.vault.files import listing
from radar_hooks.vault.files.walk import Batch, Walk
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import links, names
from radar_hooks.vault.note_set import NoteSet
from radar_hooks.vault.writing import write
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer


@operation("janitor", repeatable=True)
def run(writer: Writer, dry_run: bool = False) -> JanitorReport:
    vault = writer.vault
    if not dry_run:
        with contextlib.suppress(OSError, RadarError):  # the next write to each note tries again
            write.settle_all(vault)
    report = janitor_report.empty()
    if not dry_run:
        _finish_move(writer, report)
    files, note_set = index.listed_note_set(vault)
    found, report["unreadable"] = findings.collect(vault, files)
    repairable = sorted(found.repairable)
    if dry_run:
        report["repaired"] = repairable
    else:
        _repair(writer, repairable, report)
        if report["repaired"]:
            files, note_set = index.listed_note_set(vault)
            found, _ = findings.collect(vault, files)
        kept_copies.protect_all(vault, files.notes)
        announce.withdraw_private(vault)
    report["temp_files"] = _clear_temp_files(vault, files, dry_run)
    _add_skipped(vault, files, report)
    _add_findings(vault, files, found, report)
    report["broken_links"] = _broken_links(vault, files, found)
    report["board"] = _board_problems(vault)
    for item in queue.items(note_set, writer.now):
        report["review"].append(f"{item['kind']}: {', '.join(item['notes'])}")
    _add_inbox(note_set, files, report)
    if not dry_run:
        _protect_records(note_set, files)
        # The listing tells which notes can be private, so the drive is not asked about each.
        private = privacy.Privacy(vault, {*files.restricted, *files.skipped, *files.copied_folders})
        private.add_closed(files.notes)
        report = janitor_report.publish(writer, report, private)
    return report


def for_caller(context: Context, report: JanitorReport) -> JanitorReport:
    if context.service:  # otherwise the janitor has just refreshed this machine's index
        index.refresh(context.vault)
    return janitor_report.without_scoped(context.vault, report)


def _protect_records(note_set: NoteSet, files: listing.Listing) -> None:
    """A note may have become private since a record about it was written."""
    vault = note_set.vault
    for item in review_items.whole_items(vault):
        notes = filter(None, review_items.present_paths(note_set, item))
        privacy.protect(vault, review_items.path_of(item["id"]), notes)
    recorded = {name.removesuffix(".json") for name in local.names(vault.path(setters.FOLDER))}
    if not recorded:
        return
    for path in files.notes:
        if names.setters_key(path) in recorded:
            privacy.protect(vault, names.setters_path(path), [path])


def _finish_move(writer: Writer, report: JanitorReport) -> None:
    try:
        report["repaired"], report["not_repaired"] = move.finish_interrupted(writer)
    except RadarError as error:
        report["not_repaired"].append(error.message)


def _repair(writer: Writer, paths: list[str], report: JanitorReport) -> None:
    for path in paths:
        try:
            written = writer.edit(path, note_checks.without_repeats)
        except RadarError as error:
            report["not_repaired"].append(error.message)
            continue
        if written["changed"]:
            report["repaired"].append(path)


def _clear_temp_files(vault: Vault, files: listing.Listing, dry_run: bool) -> list[str]:
    """Remove the temporary files of writers that died, and return their paths."""
    paths = list(files.hidden)
    for folder, subfolders, file_names in os.walk(vault.path(".radar")):
        if "versions" in subfolders:
            subfolders.remove("versions")
        for name in file_names:
            path = os.path.relpath(os.path.join(folder, name), vault.root)
            paths.append(path.replace(os.sep, "/"))
    temp_files = [path for path in paths if write.TEMP_NAME.fullmatch(posixpath.basename(path))]
    if dry_run:
        return temp_files
    removed = []
    for path in temp_files:
        with contextlib.suppress(OSError, RadarError):
            write.clear_leftover(vault, path)
            if not os.path.lexists(vault.path(path)):
                removed.append(path)
    return removed


def _add_skipped(vault: Vault, files: listing.Listing, report: JanitorReport) -> None:
    # The page shows only the first rows, so copies with text of their own come first.
    copies = conflict_copies.compare_all(vault, files)
    for copy in sorted(copies, key=lambda copy: not copy.needs_merging):
        report["conflict_copies"].append(f"{copy.path}: {listing.CONFLICT_COPY}; {copy.finding}")
    if vault.damage:
        report["unreadable"].append(f"{marker.MARKER} {vault.damage}; the last known settings hold")
    for path, reason in sorted(files.skipped.items()):
        if path not in files.conflict_copies:
            report["unreadable"].append(f"{path}: {reason}")


def _add_findings(
    vault: Vault, files: listing.Listing, found: findings.Tables, report: JanitorReport
) -> None:
    board = vault.settings["board"]
    report["no_header"] = sorted(path for path in found.no_header if path != board)
    for path, problem in sorted(found.broken_header.items()):
        report["broken_header"].append(f"{path}: {problem}")
    for path, headings in sorted(found.repeated.items()):
        report["repeated_headings"] += [f"{path}: {heading}" for heading in headings]
    for path, places in sorted(found.secrets.items()):
        report["secrets"] += [f"{path}:{line} ({kind})" for line, kind in places]
    for path in sorted({*found.merge_marks, *found.original}):
        if path in found.merge_marks:
            report["conflict_copies"].append(f"{path} has merge marks")
        original = found.original.get(path)
        if original in found.checked:
            report["conflict_copies"].append(f"{path} may be a copy of {original}")
    for folder in sorted(files.copied_folders):
        report["conflict_copies"].append(f"{folder}: {listing.CONFLICT_COPY}")


def _broken_links(vault: Vault, files: listing.Listing, found: findings.Tables) -> list[str]:
    resolver = links.Resolver([*files.notes, *files.skipped, kinds.JANITOR_PAGE.path()])
    file_names = functools.cache(lambda: _file_names(vault))
    rows = []
    for path, targets in sorted(found.links.items()):
        for line, link in targets:
            if resolver.find(path, link):
                continue
            if links.may_be_other_file(link):
                is_markdown_link = link.startswith(("./", "/"))  # one to a note would end in .md
                if is_markdown_link or fold(link).rpartition("/")[2] in file_names():
                    continue
            rows.append(secrets.mask(f"{path}:{line} {link.removeprefix('./')}"))
    return rows


def _file_names(vault: Vault) -> set[str]:
    found: set[str] = set()
    for file_names in Walk(vault, _files_and_folders).run():
        found.update(map(fold, file_names))
    return found


def _files_and_folders(batch: Batch) -> tuple[list[str], list[str]]:
    file_names = []
    folders = []
    for entry in batch.entries:
        with contextlib.suppress(OSError):  # the listing has reported it
            if not entry.is_dir():
                file_names.append(entry.name)
            elif not entry.name.startswith(".") and not entry.is_symlink():
                folders.append(f"{batch.folder}{entry.name}/")
    return file_names, folders


def _board_problems(vault: Vault) -> list[str]:
    try:
        return overview.problems(vault, overview.load(vault))
    except RadarError as error:
        return [error.message]
    except OSError as error:
        return [f"cannot read the board: {cause(error)}"]


def _add_inbox(note_set: NoteSet, files: listing.Listing, report: JanitorReport) -> None:
    # The notes that the index leaves out count too.
    waiting = in_inbox(NoteSet(note_set.vault, {}, files.notes, note_set.cache))
    report["inbox"] = len(waiting)
    if waiting:
        mtime_ns, oldest = min((files.notes[path].mtime_ns, path) for path in waiting)
        report["oldest"] = oldest
        report["oldest_since"] = dates.stamp(mtime_ns / 1e9)[:10]
