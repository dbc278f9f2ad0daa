"""What the outcome log says."""

import time
from collections import Counter
from typing import Any

from radar_hooks.base import outcomes, text
from radar_hooks.base.check import Check

Json = dict[str, Any]


def summary(entries: list[Json]) -> Json:
    prompts = [entry for entry in entries if entry["event"] == "prompt"]
    times = sorted(entry["ms"] for entry in prompts)
    return {
        "prompts": len(prompts),
        "outcomes": dict(Counter(entry["outcome"] for entry in prompts).most_common()),
        "modes": dict(Counter(entry["mode"] for entry in prompts if "mode" in entry).most_common()),
        "p50_ms": times[len(times) // 2] if times else None,
        "p95_ms": times[len(times) * 95 // 100] if times else None,
    }


def by_day(entries: list[Json]) -> list[Json]:
    """The last 14 days on which a prompt was seen."""
    days: dict[str, list[Json]] = {}
    for entry in (entry for entry in entries if entry["event"] == "prompt"):
        days.setdefault(time.strftime("%Y-%m-%d", time.localtime(entry["at"])), []).append(entry)
    return [{"day": day, **summary(found)} for day, found in sorted(days.items())[-14:]]


def check(now: float) -> Check:
    """Past failures are advice only; the probes judge the present."""
    recent = [entry for entry in outcomes.recent() if now - entry["at"] < outcomes.DAY]
    failures = Counter(
        entry["outcome"] for entry in recent if entry["outcome"] not in outcomes.HEALTHY
    )
    detail = f"{text.count(len(recent), 'hook run')} in the last day"
    failures.update("answered without meaning" for entry in recent if "fallback" in entry)
    if not failures:
        return Check("log", True, detail)
    kinds = ", ".join(f"{count} {outcome}" for outcome, count in failures.most_common())
    return Check("log", True, f"{detail}, with failures: {kinds}", "`radar-hooks log` shows when.")
