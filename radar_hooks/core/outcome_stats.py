"""What the outcome log says."""

import time
from collections import Counter
from typing import TypedDict

from radar_hooks.core import outcomes, text
from radar_hooks.core.check import Check
from radar_hooks.core.settings.records import Outcome

_DAYS_SHOWN = 14


class Summary(TypedDict):
    prompts: int
    outcomes: dict[str, int]
    modes: dict[str, int]
    workers: dict[str, int]
    p50_ms: float | None
    p95_ms: float | None


class DaySummary(Summary):
    day: str


def summary(entries: list[Outcome]) -> Summary:
    prompts = _prompts(entries)
    modes = Counter(entry["mode"] for entry in prompts if "mode" in entry)
    workers = Counter(entry["worker"] for entry in prompts if "worker" in entry)
    times = sorted(entry["ms"] for entry in prompts)
    return {
        "prompts": len(prompts),
        "outcomes": dict(Counter(entry["outcome"] for entry in prompts).most_common()),
        "modes": dict(modes.most_common()),
        "workers": dict(workers.most_common()),
        "p50_ms": _percentile(times, 50),
        "p95_ms": _percentile(times, 95),
    }


def by_day(entries: list[Outcome]) -> list[DaySummary]:
    """Summarise the last days on which a prompt was seen."""
    prompts: dict[str, list[Outcome]] = {}
    for entry in _prompts(entries):
        day = time.strftime("%Y-%m-%d", time.localtime(entry["at"]))
        prompts.setdefault(day, []).append(entry)
    return [{"day": day, **summary(prompts[day])} for day in sorted(prompts)[-_DAYS_SHOWN:]]


def check(now: float) -> Check:
    """Past failures are advice only; the probes judge the present."""
    recent = [entry for entry in outcomes.recent() if now - entry["at"] < outcomes.DAY]
    failures = Counter(
        entry["outcome"] for entry in recent if entry["outcome"] not in outcomes.HEALTHY
    )
    failures.update("answered without meaning" for entry in recent if "fallback" in entry)
    detail = f"{text.count(len(recent), 'hook run')} in the last day"
    if not failures:
        return Check("log", True, detail)
    kinds = ", ".join(f"{count} {outcome}" for outcome, count in failures.most_common())
    return Check("log", True, f"{detail}, with failures: {kinds}", "`radar-hooks log` shows when.")


def _prompts(entries: list[Outcome]) -> list[Outcome]:
    return [entry for entry in entries if entry["event"] == "prompt"]


def _percentile(ascending: list[float], percent: int) -> float | None:
    if not ascending:
        return None
    return ascending[len(ascending) * percent // 100]
