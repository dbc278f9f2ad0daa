"""What a run of the janitor found, and the page and history that it leaves in the vault."""

from typing import Any, NotRequired, TypedDict, cast

from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import kinds, local
from radar_hooks.core.texts import Text
from radar_hooks.core.texts import janitor as texts
from radar_hooks.operations.upkeep.scoped_rows import ScopedRows
from radar_hooks.vault import reports
from radar_hooks.vault.copies.privacy import Privacy
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing.writer import Writer

_MAX_ROWS = 50
_HISTORY_DAYS = 365
_ABOUT_UNINDEXED = ("unreadable", "conflict_copies", "scoped")


class JanitorReport(TypedDict):
    repaired: list[str]
    not_repaired: list[str]
    unreadable: list[str]
    review: list[str]
    secrets: list[str]
    conflict_copies: list[str]
    board: list[str]
    broken_header: list[str]
    repeated_headings: list[str]
    broken_links: list[str]
    no_header: list[str]
    temp_files: list[str]
    inbox: int
    oldest: str | None
    oldest_since: str | None
    report: NotRequired[str]  # the page's path; a dry run writes none
    scoped: NotRequired[list[str]]  # the rows that the page leaves out, each with its section
    warnings: NotRequired[list[str]]


def empty() -> JanitorReport:
    return {
        "repaired": [],
        "not_repaired": [],
        "unreadable": [],
        "review": [],
        "secrets": [],
        "conflict_copies": [],
        "board": [],
        "broken_header": [],
        "repeated_headings": [],
        "broken_links": [],
        "no_header": [],
        "temp_files": [],
        "inbox": 0,
        "oldest": None,
        "oldest_since": None,
    }


def without_scoped(vault: Vault, report: JanitorReport) -> JanitorReport:
    """Leave out the rows that name a note which stays in another project than the viewer's."""
    scoped = ScopedRows(vault)
    told: dict[str, Any] = dict(report)
    for key, rows in report.items():
        if not isinstance(rows, list):
            continue
        if key in _ABOUT_UNINDEXED:
            told[key] = [row for row in rows if not scoped.has_unindexed(row)]
        else:
            told[key] = scoped.without(rows)
    if scoped.has(report["oldest"] or ""):
        told["oldest"] = None
    return cast(JanitorReport, told)


def publish(writer: Writer, report: JanitorReport, privacy: Privacy) -> JanitorReport:
    """Write the history and the page, and return the report with what it says of that page."""
    _remember(writer, report, privacy)
    whole: JanitorReport = {**report, "repaired": _latest_repairs(writer.vault)}
    shown = without_scoped(reports.any_reader(writer.context).vault, whole)
    lines = _page(writer.language, shown, privacy)
    scoped = _left_out(whole, shown)
    if scoped:
        lines += ["", texts.SCOPED.say(writer.language, count=len(scoped))]
    path = reports.publish(writer, kinds.JANITOR_PAGE.path(), "Janitor", lines)["path"]
    return {**report, "report": path, "scoped": scoped}


def _left_out(whole: JanitorReport, shown: JanitorReport) -> list[str]:
    found = []
    for (title, rows), (_, kept) in zip(_sections(whole), _sections(shown), strict=True):
        if title is not texts.REPAIRED and kept != rows:
            found += [f"{row} [{title.en.lower()}]" for row in sorted(set(rows) - set(kept))]
    return found


def inbox_sizes(vault: Vault) -> dict[str, int]:
    """Return the inbox's size on each day that it changed, the oldest first."""
    sizes: dict[str, int] = {}
    for history in _histories(vault):
        sizes.update(history.get("inbox", {}))
    return dict(sorted(sizes.items()))


def _latest_repairs(vault: Vault) -> list[str]:
    repairs = [row for history in _histories(vault) for row in history.get("repairs", [])]
    return sorted(repairs, key=lambda row: row.partition(" ")[0], reverse=True)[:_MAX_ROWS]


def _histories(vault: Vault) -> list[Json]:
    folder = kinds.JANITOR_HISTORY.folder()
    names = [name for name in local.names(vault.path(folder)) if name.endswith(".json")]
    return [local.read_json(vault.path(f"{folder}/{name}")) for name in names]


def _remember(writer: Writer, report: JanitorReport, privacy: Privacy) -> None:
    """Record the repairs and the inbox's size, if they are news."""
    today = dates.stamp(writer.now)[:10]
    path = kinds.JANITOR_HISTORY.path(writer.actor.machine.lower())
    history = local.read_json(writer.vault.path(path))
    repaired = report["repaired"] + report["temp_files"]
    new_repairs = [f"{today} {path}" for path in repaired if not privacy.is_private(path)]
    repairs = (new_repairs + history.get("repairs", []))[:_MAX_ROWS]
    sizes = history.get("inbox", {})
    if list(inbox_sizes(writer.vault).values())[-1:] != [report["inbox"]]:
        sizes[today] = report["inbox"]
    elif not new_repairs:
        return
    writer.put(path, {"repairs": repairs, "inbox": dict(sorted(sizes.items())[-_HISTORY_DAYS:])})


def _sections(report: JanitorReport) -> list[tuple[Text, list[str]]]:
    return [
        (texts.REPAIRED, report["repaired"]),
        (texts.NOT_REPAIRED, report["not_repaired"]),
        (texts.UNREADABLE, report["unreadable"]),
        (texts.REVIEW, report["review"]),
        (texts.SECRETS, report["secrets"]),
        (texts.CONFLICT_COPIES, report["conflict_copies"]),
        (texts.BOARD, report["board"]),
        (texts.BROKEN_HEADER, report["broken_header"]),
        (texts.REPEATED_HEADINGS, report["repeated_headings"]),
        (texts.BROKEN_LINKS, report["broken_links"]),
        (texts.NO_HEADER, report["no_header"]),
    ]


def _page(language: str, report: JanitorReport, privacy: Privacy) -> list[str]:
    summary = f"Inbox: {report['inbox']}"
    if report["oldest"] and not privacy.is_private(report["oldest"]):
        oldest = texts.OLDEST.say(language, day=report["oldest_since"], path=report["oldest"])
        summary += reports.plain(oldest)
    lines = [summary]
    for title, found in _sections(report):
        rows = privacy.public(found)
        if not rows:
            continue
        lines += ["", f"## {title.say(language)} ({len(rows)})", ""]
        lines += [f"- {reports.plain(row)}" for row in rows[:_MAX_ROWS]]
        if len(rows) > _MAX_ROWS:
            lines.append("- …")
    return lines
