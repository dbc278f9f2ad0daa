"""The status page: one HTML file that makes no request."""

import time
from importlib import resources
from typing import Any

import jinja2

from radar_hooks.base import local, outcomes
from radar_hooks.base.errors import Refused
from radar_hooks.board import overview
from radar_hooks.catalog import index
from radar_hooks.markdown import dates
from radar_hooks.projects import resume, resume_point
from radar_hooks.review import queue
from radar_hooks.upkeep import janitor, machines
from radar_hooks.vault import alarms, marker, names
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer

Json = dict[str, Any]
_MARK = b'<meta name="generator" content="radar-hooks">'


def render(root: str, machine: str, hooks: Json) -> str:
    """`hooks` holds the `days` of the asking machine's log. Chats that were not shared stay out."""
    vault, now = marker.reach(root), time.time()
    shelf = index.note_set(vault)
    resumed = resume.all_points(vault, {}, now)
    inbox = local.read_json(vault.path(janitor.HISTORY)).get("inbox", {})
    inbox[dates.stamp(now)[:10]] = sum(janitor.in_inbox(vault, path) for path in shelf.signatures)
    template = resources.files(__package__).joinpath("status_page.html").read_text(encoding="utf-8")
    return (
        jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        .from_string(template)
        .render(
            now=dates.spoken(now),
            machine=machine,
            notes=len(shelf.signatures),
            alarms=alarms.raised(vault)
            + [f"Could not read {what}" for what in resumed["unreadable"]],
            board=overview.cards(root),
            projects=[(point, resume_point.rows(point)) for point in resumed["points"]],
            state_of=resume_point.telling_state,
            origin_of=resume_point.origin,
            review=queue.of(shelf, now),
            machines=machines.read(vault),
            inbox=[(day[5:], [count]) for day, count in list(inbox.items())[-14:]],
            outcomes=[(day["day"][5:], _grouped(day["outcomes"])) for day in hooks["days"]],
            times=[
                (day["day"][5:], [day["p50_ms"], day["p95_ms"] - day["p50_ms"]])
                for day in hooks["days"]
            ],
        )
    )


def _grouped(counts: dict[str, int]) -> list[int]:
    """Spoke, silent, failed."""
    failed = sum(count for outcome, count in counts.items() if outcome not in outcomes.HEALTHY)
    return [counts.get("hits", 0), sum(counts.values()) - failed - counts.get("hits", 0), failed]


@operation("report", repeatable=True)
def publish(writer: Writer, hooks: Json) -> Json:
    page = render(writer.vault.root, writer.actor.machine, hooks).encode(errors="replace")
    path = names.confined(writer.vault, "reports/status.html")

    def change(old: bytes | None) -> bytes:
        if old is not None and _MARK not in old[:1000]:
            raise Refused(
                f"did not write {path}: someone's own file has that name",
                "Move it, or use --output.",
            )
        return page

    return writer.rewrite(path, change, keep=False)
