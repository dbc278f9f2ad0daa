"""The vault and its index. These run isolated, since they touch the drive."""

import os
from dataclasses import asdict
from typing import Any

from radar_hooks.core import text
from radar_hooks.core.check import Check
from radar_hooks.core.errors import RadarError, cause
from radar_hooks.core.folding import compose
from radar_hooks.core.store import failed_jobs
from radar_hooks.core.text import some
from radar_hooks.handover.board import overview
from radar_hooks.hooks.briefing import alarms, rules
from radar_hooks.index import store
from radar_hooks.index.build import indexer
from radar_hooks.index.build.troubles import about_patterns
from radar_hooks.vault import conflict_copies, marker, muted
from radar_hooks.vault.context import Context
from radar_hooks.vault.files import excluded, ignoring, listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.traces import placeholders

_MOST_SHOWN = 3


def check_vault(context: Context) -> list[dict[str, Any]]:
    vault = context.vault
    found = listing.scan(vault)
    checks = [_vault(vault, found), _index(vault, found)]
    troubles = [
        _settings(vault),
        _spelling(context),
        _patterns(vault, found),
        _background(vault),
        _editor(vault),
        _downloads(found),
        _copies(vault, found),
        _board(vault),
        _merges(vault),
        _muted(vault, found),
        _rules(vault),
    ]
    return [asdict(check) for check in [*checks, *troubles] if check]


def _settings(vault: Vault) -> Check | None:
    if not vault.damage:
        return None
    detail = f"the marker {vault.path(marker.MARKER)} {vault.damage}; the last known settings hold"
    fix = (
        "Restore or mend it, and remove any conflict copy; "
        "`radar-hooks install` puts a missing one back. "
        "To drop its last setting, write the default, as in `ignore = []`."
    )
    nothing_was_set = vault.settings == marker.complete({}, marker.MARKER)
    return Check("settings", nothing_was_set, detail, fix)


def _spelling(context: Context) -> Check | None:
    lines = alarms.misspelt(context)
    if not lines:
        return None
    return Check("spelling", False, " ".join(lines), "Correct or remove it in an editor.")


def _patterns(vault: Vault, found: listing.Listing) -> Check | None:
    """This is only advice, since a pattern may be meant for a folder that is yet to be made."""
    patterns = ignoring.unmatched(vault, found.ignored)
    if not patterns:
        return None
    fix = "Write it as a path within the vault, as in `private/`, or remove it."
    return Check("ignore", True, about_patterns(patterns), fix)


def _background(vault: Vault) -> Check | None:
    """Past failures are only advice. The other checks judge the present."""
    lines = failed_jobs.lines(vault.root)
    if not lines:
        return None
    return Check("background", True, " ".join(lines), "`radar-hooks log` shows when.")


def _editor(vault: Vault) -> Check | None:
    problems = excluded.read(vault, store.editor_filters(vault.root)).problems
    if not problems or vault.settings["recall_excluded"]:
        return None
    return Check("editor", False, " ".join(problems), "Set it again in Obsidian's settings.")


def _merges(vault: Vault) -> Check | None:
    try:
        known = indexer.catalogue(vault.root)
    except RadarError:
        return None  # the index's own check says so
    unmerged = sorted(path for path, entry in known.items() if "unmerged" in entry.facts)
    if not unmerged:
        return None
    detail = f"there are merge marks in {_some(unmerged)}"
    return Check("merges", False, detail, "Resolve them in an editor.")


def _muted(vault: Vault, found: listing.Listing) -> Check | None:
    try:
        paths = muted.listed(vault)
    except RadarError as error:
        return Check.failed("muted", error)
    if not paths:
        return None
    detail = f"the prompt hook leaves out {_some(paths)}"
    present = {compose(path) for path in found.notes}
    gone = [path for path in paths if path not in present]
    if not gone:
        return Check("muted", True, detail)
    fix = "Unmute it. If it was renamed, mute it under its new name."
    return Check("muted", True, f"{detail}; there is no longer a note {_some(gone)}", fix)


def _rules(vault: Vault) -> Check | None:
    try:
        in_force = rules.in_force(vault)
    except (RadarError, OSError):
        return None  # another check names the cause
    if not in_force:
        return None
    projects = {name for rule in in_force.values() for name in rule["projects"]}
    left_out: set[str] = set()
    for here in [[], *([name] for name in projects)]:
        left_out.update(rules.fit(vault, in_force, here)[1])
    if not left_out:
        return Check("rules", True, f"agents get {text.count(len(in_force), 'standing rule')}")
    fix = (
        f"A rule needs a text of at most {rules.MAX_RULE_BYTES} bytes, and a briefing has "
        f"{rules.MAX_BYTES:,} bytes for all. Shorten some, or give them a `project`."
    )
    return Check("rules", False, f"briefings leave out {_some(sorted(left_out))}", fix)


def _downloads(found: listing.Listing) -> Check | None:
    evicted = sorted(found.evicted)
    if not evicted:
        return None
    detail = f"iCloud has left only a placeholder for {_some(evicted)}"
    return Check("downloads", False, detail, placeholders.FIX)


def _copies(vault: Vault, found: listing.Listing) -> Check | None:
    unmerged = [
        f"{copy.path}: {copy.finding}"
        for copy in conflict_copies.compare_all(vault, found)
        if copy.needs_merging
    ]
    if not unmerged:
        return None
    fix = "Recall leaves conflict copies out. Move that text into the note, and delete the copy."
    return Check("conflict copies", False, _some(unmerged), fix)


def _board(vault: Vault) -> Check | None:
    try:
        board = overview.load(vault, live=True)
        problems = overview.problems(vault, board)
    except RadarError as error:
        return Check.failed("board", error)
    except OSError as error:
        return Check(
            "board", False, f"cannot read the board: {cause(error)}", "Check its permissions."
        )
    if not problems:
        return None
    return Check("board", not board.merge_line, _some(problems), "Mend the board in an editor.")


def _some(findings: list[str]) -> str:
    return some(findings, _MOST_SHOWN, "; ")


def _vault(vault: Vault, found: listing.Listing) -> Check:
    detail = f"{vault.root} answers and holds {text.count(len(found.notes), 'note')}"
    if not found.notes:
        return Check("vault", False, detail, "Mount the drive, or write a first note.")
    if vault.settings["format"] > marker.FORMAT:
        return Check(
            "vault", False, f"{detail}, in a newer format that we only read", "Upgrade radar-hooks."
        )
    if not os.path.exists(vault.path(marker.MARKER)):
        detail += "; it has no marker and is known by its notes"
    if found.skipped:
        return Check(
            "vault",
            True,
            f"{detail}; {len(found.skipped)} skipped",
            "`radar-hooks index` says why.",
        )
    return Check("vault", True, detail)


def _index(vault: Vault, found: listing.Listing) -> Check:
    try:
        known = indexer.catalogue(vault.root)
    except RadarError as error:
        return Check.failed("index", error)
    behind = found.missing(known)
    for path, signature in found.notes.items():
        unchanged = path in known and signature.same_size_and_mtime(known[path].signature)
        if not unchanged and os.access(vault.path(path), os.R_OK):
            behind.append(path)
    behind = [path for path in behind if not _generated(vault, path)]
    if behind:
        detail = (
            f"it lags behind the vault by {text.count(len(behind), 'note')}, such as {behind[0]}"
        )
        return Check("index", False, detail, "Run `radar-hooks index`.")
    return Check("index", True, "it matches the vault")


def _generated(vault: Vault, path: str) -> bool:
    """Another machine's janitor may rewrite its page at any time, and none is searched."""
    try:
        return path.startswith("reports/") and names.read_note(vault, path).generated
    except (OSError, RadarError):
        return False
