"""What a run of the janitor found, and the page and history that it leaves in the vault."""

import json
from typing import NotRequired, TypedDict

from radar_hooks.base import local
from radar_hooks.markdown import dates
from radar_hooks.texts import janitor as texts
from radar_hooks.vault import reports
from radar_hooks.vault.writer import Writer

HISTORY = ".radar/janitor.json"
_MAX_ROWS = 50
_HISTORY_DAYS = 365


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


def publish(writer: Writer, report: JanitorReport) -> str:
    """Write the history and the page, and return the page's path."""
    repairs = _remember(writer, report)
    lines = _page(writer.language, report, repairs)
    return reports.publish(writer, "janitor.md", "Janitor", lines)["path"]


def _remember(writer: Writer, report: JanitorReport) -> list[str]:
    """Record the repairs and the inbox's size, if they are news. Return the latest repairs."""
    today = dates.stamp(writer.now)[:10]
    repairs: list[str] = []

    def change(old: bytes | None) -> bytes:
        nonlocal repairs
        history = local.read_json(writer.vault.path(HISTORY))
        new_repairs = [f"{today} {path}" for path in report["repaired"] + report["temp_files"]]
        repairs = (new_repairs + history.get("repairs", []))[:_MAX_ROWS]
        sizes = history.get("inbox", {})
        if not sizes or list(sizes.values())[-1] != report["inbox"]:
            sizes[today] = report["inbox"]
            sizes = dict(list(sizes.items())[-_HISTORY_DAYS:])
        return json.dumps({**history, "repairs": repairs, "inbox": sizes}, indent=1).encode()

    writer.rewrite(HISTORY, change, keep=False)
    return repairs


def _page(language: str, report: JanitorReport, repairs: list[str]) -> list[str]:
    summary = f"Inbox: {report['inbox']}"
    if report["oldest"]:
        oldest = texts.OLDEST.say(language, day=report["oldest_since"], path=report["oldest"])
        summary += reports.plain(oldest)
    sections = [
        (texts.REPAIRED, repairs),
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
    lines = [summary]
    for title, rows in sections:
        if not rows:
            continue
        lines += ["", f"## {title.say(language)} ({len(rows)})", ""]
        lines += [f"- {reports.plain(row)}" for row in rows[:_MAX_ROWS]]
        if len(rows) > _MAX_ROWS:
            lines.append("- …")
    return lines
