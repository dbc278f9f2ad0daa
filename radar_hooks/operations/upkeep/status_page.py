"""The status page: one HTML file that makes no request."""

import time
from importlib import resources

import jinja2

from radar_hooks.core import outcomes
from radar_hooks.core.errors import Refused
from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import kinds
from radar_hooks.handover.board import overview
from radar_hooks.handover.projects import resume, rows
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.review import queue
from radar_hooks.knowledge.upkeep import inbox, machines
from radar_hooks.operations.upkeep import janitor_report
from radar_hooks.operations.upkeep.scoped_rows import ScopedRows
from radar_hooks.vault import alarms, reports
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies import privacy
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.names import names
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written

_CHARTED_DAYS = 14
_MARK = b'<meta name="generator" content="radar-hooks">'


def render(context: Context, hooks: Json) -> str:
    """`hooks` holds the `days` of the asking machine's log. Chats not shared stay out."""
    vault = context.vault
    now = time.time()
    resumed = resume.shared_points(vault, now)
    note_set = index.last_seen(vault)  # the points have refreshed the index
    private = privacy.Privacy(vault, note_set.signatures)
    scoped = ScopedRows(vault)

    def is_withheld(row: str) -> bool:
        return private.is_named_in(row) or scoped.has(row)

    review = [
        item
        for item in queue.items(note_set, now)
        if not any(map(is_withheld, [*item["notes"], item["reason"]]))
    ]
    unreadable = [f"Could not read {what}" for what in resumed["unreadable"]]
    inbox_sizes = janitor_report.inbox_sizes(vault)
    today = dates.stamp(now)[:10]
    inbox_sizes[today] = sum(inbox.holds(vault, path) for path in note_set.signatures)
    inbox_bars = [_bar(day, [size]) for day, size in inbox_sizes.items()]
    outcome_bars = []
    time_bars = []
    for day in hooks["days"]:
        outcome_bars.append(_bar(day["day"], _recalled_silent_failed(day["outcomes"])))
        time_bars.append(_bar(day["day"], [day["p50_ms"], day["p95_ms"] - day["p50_ms"]]))
    source = resources.files(__package__).joinpath("status_page.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(source).render(
        now=dates.spoken(now),
        machine=context.actor.machine,
        notes=len(note_set.signatures),
        alarms=[one for one in alarms.raised(vault) + unreadable if not is_withheld(one)],
        board=overview.cards(context),
        projects=[(point, rows.rows(point)) for point in resumed["points"]],
        state_of=rows.telling_state,
        origin_of=rows.origin,
        review=review,
        machines=machines.read(vault),
        remarks_on=machines.remarks,
        inbox=inbox_bars[-_CHARTED_DAYS:],
        outcomes=outcome_bars,
        times=time_bars,
    )


def _bar(day: str, stacked_values: list[int]) -> tuple[str, list[int]]:
    month_and_day = day.partition("-")[2]
    return month_and_day, stacked_values


def _recalled_silent_failed(counts: dict[str, int]) -> list[int]:
    recalled = counts.get("hits", 0)
    failed = sum(count for outcome, count in counts.items() if outcome not in outcomes.HEALTHY)
    return [recalled, sum(counts.values()) - recalled - failed, failed]


@operation("report", repeatable=True)
def publish(writer: Writer, hooks: Json) -> Written:
    page = render(reports.any_reader(writer.context), hooks).encode(errors="replace")
    path = names.confined(writer.vault, kinds.STATUS_PAGE.path())

    def change(old: bytes | None) -> bytes:
        if old is not None and _MARK not in old[:1000]:
            raise Refused(
                f"did not write {path}: someone's own file has that name",
                "Move it, or use --output.",
            )
        return page

    return writer.rewrite(path, change, keep=False, about=privacy.page_sources(writer.vault))
