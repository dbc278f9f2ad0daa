"""The write service, the watchdog's alarms and the scheduled jobs."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from radar_hooks.base.check import Check
from radar_hooks.base.errors import RadarError
from radar_hooks.base.records import Config
from radar_hooks.jobs import status as jobs
from radar_hooks.operations import routing, service_client
from radar_hooks.upkeep import machines
from radar_hooks.vault import alarms, marker

Json = dict[str, Any]


def alarm_checks(found: list[str]) -> list[Check]:
    fix = "Mend the service; this ends once it answers. If it is retired, run `radar-hooks watchdog --clear` there."
    return [Check("watchdog", False, alarm, fix) for alarm in found]


def in_vault(root: str, config: Config) -> list[Json]:
    vault = marker.reach(root)
    others = [
        alarm for alarm in alarms.of_watchdogs(vault) if alarm not in alarms.of_watchdogs(None)
    ]
    return [
        asdict(check) for check in (*alarm_checks(others), machines.check(vault, config["machine"]))
    ]


def _vault_check(config: Config, token: str, detail: str) -> Check:
    root = config["vault"]
    if routing.is_side_vault(config):
        return Check(
            "service", True, f"{detail}, but RADAR_VAULT names {root}, which is written directly"
        )
    held = routing.ask(config["service"], token, config)
    route = routing.choose(config)
    if route.url and route.vault_id and held["id"]:
        same = route.vault_id == held["id"]
    else:
        same = bool(route.url) and routing.holds(root, held)
    if not same:
        return Check(
            "service",
            False,
            f"{detail}, but it holds another vault than {root}",
            routing.OTHER_VAULT_FIX,
        )
    return Check("service", True, f"{detail}; it wrote, read back and searched")


def examine(config: Config, now: float) -> Iterator[Check]:
    yield from alarm_checks(alarms.of_watchdogs(None))
    if url := config["service"]:
        try:
            token = service_client.stored_token()
            detail = f"logged in to {url} as {service_client.call(url, '/whoami', None, token, 10)['machine']}"
            status, health = service_client.fetch(f"{url}/health", None, token, 15)
            if status != 200:
                why = (
                    health.get("problem") or health.get("error")
                    if isinstance(health, dict)
                    else status
                )
                raise RadarError(
                    f"{detail}, but it is not well: {why}", "Run doctor on the serving machine."
                )
            yield _vault_check(config, token, detail)
        except RadarError as error:
            yield Check.failed("service", error)
    for job in jobs.status(config["schedule"], now):
        fix = {
            True: "",
            None: "Look again after its first turn.",
            False: f"Try `radar-hooks schedule run {job['job']}`.",
        }
        yield Check(f"job {job['job']}", job["ok"] is not False, job["detail"], fix[job["ok"]])
