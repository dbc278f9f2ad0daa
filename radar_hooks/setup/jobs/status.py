"""The scheduled jobs, and what really came of each one's last run."""

from typing import NamedTuple, TypedDict

from radar_hooks.core.settings.records import Schedule
from radar_hooks.core.store import kinds, local

_DAY = 24 * 60
MINUTES = {"index": 10, "sync": 10, "janitor": 5, "watchdog": 2, "import": 30, "digest": 7 * _DAY}


class JobStatus(TypedDict):
    job: str
    ok: bool | None  # None until the job has had its first turn
    detail: str


class Run(NamedTuple):
    ok: bool
    at: float
    detail: str = ""


def record(job: str, ok: bool, detail: str, now: float) -> None:
    local.write_json(kinds.TIMER_RUN.path(job), {"ok": ok, "detail": detail, "at": now})


def last_run(job: str) -> Run | None:
    last = local.read_json(kinds.TIMER_RUN.path(job))
    if "at" not in last:
        return None
    return Run(bool(last.get("ok")), last["at"], last.get("detail", ""))


def forget(job: str) -> None:
    local.remove(kinds.TIMER_RUN.path(job))


def status(schedule: Schedule, now: float) -> list[JobStatus]:
    return [_job_status(job, schedule, now) for job in schedule.get("jobs", [])]


def _job_status(job: str, schedule: Schedule, now: float) -> JobStatus:
    last = last_run(job)
    minutes = int(now - (last.at if last else schedule["since"])) // 60
    detail = "has never run"
    if last:
        detail = f"ran {minutes} min ago: {last.detail}"
    grace = min(2 * MINUTES[job], _DAY)
    if minutes > MINUTES[job] + grace:
        return {"job": job, "ok": False, "detail": f"{detail}; it is overdue"}
    return {"job": job, "ok": last.ok if last else None, "detail": detail}
