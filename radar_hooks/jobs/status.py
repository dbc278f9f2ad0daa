"""The scheduled jobs, and what really came of each one's last run."""

from radar_hooks.base import local
from radar_hooks.base.fastjson import Json

MINUTES = {"index": 10, "sync": 10, "janitor": 5, "watchdog": 2, "digest": 7 * 24 * 60}


def record(job: str, ok: bool, detail: str, now: float) -> None:
    local.write_json(
        local.state_path("jobs", f"{job}.json"), {"ok": ok, "detail": detail, "at": now}
    )


def status(schedule: Json, now: float) -> list[Json]:
    """`ok` is None while a job has not had its first turn."""
    found = []
    for job in schedule.get("jobs", ()):
        last = local.read_json(local.state_path("jobs", f"{job}.json"))
        minutes = int(now - (last.get("at") or schedule["since"])) // 60
        late = minutes > MINUTES[job] + min(2 * MINUTES[job], 24 * 60)
        ok, detail = (
            last.get("ok"),
            f"ran {minutes} min ago: {last.get('detail')}" if last else "has never run",
        )
        found.append(
            {"job": job, "ok": False if late else ok, "detail": detail + "; it is overdue" * late}
        )
    return found
