"""Repairs what is unambiguous and lossless, and reports the rest. It moves, files and deletes no note."""

import contextlib
import json
import os
import posixpath
from typing import Any

from radar_hooks.base import local, secrets
from radar_hooks.base.errors import RadarError, cause
from radar_hooks.board import overview
from radar_hooks.catalog import index
from radar_hooks.markdown import dates
from radar_hooks.review import queue
from radar_hooks.upkeep import note_checks
from radar_hooks.vault import (
    conflict_copies,
    conflict_names,
    links,
    listing,
    marker,
    names,
    reports,
    write,
)
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer

Json = dict[str, Any]
HISTORY = ".radar/janitor.json"
_LISTED = 50
_TITLES = {
    "repaired": ("Repaired", "Repariert"),
    "not_repaired": ("Could not be repaired", "Nicht reparierbar"),
    "unreadable": ("Could not be read", "Nicht lesbar"),
    "review": ("Awaiting review", "Wartet auf Prüfung"),
    "secrets": ("Likely secrets", "Vermutliche Geheimnisse"),
    "conflict_copies": ("Sync conflicts", "Sync-Konflikte"),
    "board": ("The board", "Das Board"),
    "broken_header": ("Broken header", "Defekter Kopf"),
    "repeated_headings": (
        "Repeated headings with text between them",
        "Wiederholte Überschriften mit Text dazwischen",
    ),
    "broken_links": ("Broken links", "Defekte Links"),
    "no_header": ("No header", "Ohne Kopf"),
}


@operation("janitor", repeatable=True)
def run(writer: Writer, dry_run: bool = False) -> Json:
    vault = writer.vault
    if not dry_run:
        with contextlib.suppress(OSError, RadarError):  # the next write to each note tries again
            write.settle_all(vault)
    found = listing.scan(vault)
    result: Json = {name: [] for name in _TITLES}
    notes = _examine(vault, found, result)
    for path in [path for path, seen in notes.items() if "repairable" in seen]:
        try:
            result["repaired"] += (
                [path]
                if dry_run or writer.edit(path, note_checks.without_repeats)["changed"]
                else []
            )
        except RadarError as error:
            result["not_repaired"].append(error.message)
    if result["repaired"] and not dry_run:
        found = listing.scan(vault)
        notes = _examine(vault, found, {"unreadable": []})
    result["temp_files"] = _leftovers(vault, found, dry_run)
    _gather(vault, found, notes, result, writer.now)
    if not dry_run:
        history = _remember(writer, result)
        result["report"] = reports.publish(
            writer, "janitor.md", "Janitor", _page(writer, result, history)
        )["path"]
    return result


def _examine(vault: Vault, found: listing.Listing, result: Json) -> dict[str, Json]:
    """A note that has not changed is not read again."""
    cache = local.cache_path(f"janitor-3-{local.key(vault.root)}.json")
    known = local.read_json(cache)
    now: Json = {}
    for path, signature in sorted(found.notes.items()):
        try:
            fresh = path in known and known[path][0] == signature
            now[path] = (
                known[path] if fresh else [signature, note_checks.of(names.read_note(vault, path))]
            )
        except (OSError, RadarError) as error:
            result["unreadable"].append(
                error.message if isinstance(error, RadarError) else f"{path}: {cause(error)}"
            )
    if now != known:
        local.remove(
            local.cache_path(f"janitor-2-{local.key(vault.root)}.json")
        )  # the first release's
        local.write_bytes(cache, json.dumps(now).encode())
    return {path: seen for path, (_, seen) in now.items()}


def _leftovers(vault: Vault, found: listing.Listing, dry_run: bool) -> list[str]:
    """The temp files of writers that died."""
    paths = list(found.hidden)
    for folder, folders, files in os.walk(vault.path(".radar")):
        folders[:] = [name for name in folders if name != "versions"]
        paths += [
            os.path.relpath(os.path.join(folder, name), vault.root).replace(os.sep, "/")
            for name in files
        ]
    removed = []
    for path in (path for path in paths if write.TEMP_NAME.fullmatch(posixpath.basename(path))):
        with contextlib.suppress(OSError, RadarError):
            if not dry_run:
                write.clear_leftover(vault, path)
            removed += [path] if dry_run or not os.path.lexists(vault.path(path)) else []
    return removed


def _gather(
    vault: Vault, found: listing.Listing, notes: dict[str, Json], result: Json, now: float
) -> None:
    resolver = links.Resolver([*found.notes, *found.skipped, "reports/janitor.md"])
    for path, seen in notes.items():
        result["no_header"] += [path] * ("no_header" in seen and path != vault.settings["board"])
        result["broken_header"] += (
            [f"{path}: {seen['broken_header']}"] if "broken_header" in seen else []
        )
        result["repeated_headings"] += [
            f"{path}: {heading}" for heading in seen.get("repeated", ())
        ]
        result["secrets"] += [f"{path}:{line} ({kind})" for line, kind in seen.get("secrets", ())]
        dead = [
            (line, link) for line, link in seen.get("links", ()) if not resolver.find(path, link)
        ]
        result["broken_links"] += [
            secrets.mask(f"{path}:{line} {link.removeprefix('./')}") for line, link in dead
        ]
        result["conflict_copies"] += [f"{path} has merge marks"] * ("merge_marks" in seen)
        if (original := conflict_names.possible_original(path)) in notes:
            result["conflict_copies"].append(f"{path} may be a copy of {original}")
    _add_skipped(vault, found, result)
    try:
        result["board"] = overview.problems(vault, overview.load(vault))
    except RadarError as error:
        result["board"] = [error.message]
    except OSError as error:
        result["board"] = [f"cannot read the board: {cause(error)}"]
    result["review"] = [
        f"{item['kind']}: {', '.join(item['notes'])}"
        for item in queue.of(index.note_set(vault), now)
    ]
    inbox = [path for path in found.notes if in_inbox(vault, path)]
    oldest = min(inbox, key=lambda path: (found.notes[path][1], path), default=None)
    since = dates.stamp(found.notes[oldest][1] / 1e9)[:10] if oldest else None
    result |= {"inbox": len(inbox), "oldest": oldest, "oldest_since": since}


def _add_skipped(vault: Vault, found: listing.Listing, result: Json) -> None:
    # The page shows only the first rows, so copies with text of their own come first.
    examined = sorted(
        conflict_copies.compare_all(vault, found), key=lambda copy: not copy.needs_merging
    )
    result["conflict_copies"][:0] = [
        f"{copy.path}: {listing.CONFLICT_COPY}; {copy.finding}" for copy in examined
    ]
    result["conflict_copies"] += [
        f"{folder}: {listing.CONFLICT_COPY}" for folder in sorted(found.copied_folders)
    ]
    if vault.damage:
        result["unreadable"].append(f"{marker.MARKER} {vault.damage}; the last known settings hold")
    for path, reason in sorted(found.skipped.items()):
        if reason != listing.CONFLICT_COPY:
            result["unreadable"].append(f"{path}: {reason}")


def in_inbox(vault: Vault, path: str) -> bool:
    return names.fold(path).startswith(names.fold(vault.settings["inbox"]).strip("/") + "/")


def _remember(writer: Writer, result: Json) -> Json:
    """Repairs and the inbox's size by day. A run with no news writes nothing."""
    today = dates.stamp(writer.now)[:10]
    history: Json = {}

    def change(old: bytes | None) -> bytes:
        history.update({"repairs": [], "inbox": {}} | local.read_json(writer.vault.path(HISTORY)))
        done = [f"{today} {path}" for path in result["repaired"] + result["temp_files"]]
        history["repairs"] = (done + history["repairs"])[:_LISTED]
        if list(history["inbox"].values())[-1:] != [result["inbox"]]:
            history["inbox"] = dict(
                list({**history["inbox"], today: result["inbox"]}.items())[-365:]
            )
        return json.dumps(history, indent=1).encode()

    writer.rewrite(HISTORY, change, keep=False)
    return history


def _page(writer: Writer, result: Json, history: Json) -> list[str]:
    oldest = f", {writer.say('the oldest from', 'die älteste vom')} {result['oldest_since']}: {result['oldest']}"
    lines = [f"Inbox: {result['inbox']}{reports.plain(oldest) if result['oldest'] else ''}"]
    for name, titles in _TITLES.items():
        if rows := history["repairs"] if name == "repaired" else result[name]:
            lines += ["", f"## {writer.say(*titles)} ({len(rows)})", ""]
            lines += [f"- {reports.plain(row)}" for row in rows[:_LISTED]] + ["- …"] * (
                len(rows) > _LISTED
            )
    return lines
