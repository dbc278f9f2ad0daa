"""The write service, the watchdog's alarms and the scheduled jobs."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from http import HTTPStatus
from typing import Any

from radar_hooks.core import text
from radar_hooks.core.check import Check
from radar_hooks.core.errors import RadarError
from radar_hooks.core.store import copy_status, kinds
from radar_hooks.knowledge.upkeep import machines
from radar_hooks.operations.delivery import handshake, routing, service_client
from radar_hooks.operations.local_copy import folder
from radar_hooks.setup.jobs import status
from radar_hooks.vault import alarms
from radar_hooks.vault.context import Context

_HEALTH_SECONDS = 15
_MOST_NAMED = 3


def _alarm_checks(found: list[str]) -> list[Check]:
    fix = (
        "Mend the service; this ends once it answers. "
        "If it is retired, run `radar-hooks watchdog --clear` there."
    )
    return [Check("watchdog", False, alarm, fix) for alarm in found]


def check_other_machines(context: Context) -> list[dict[str, Any]]:
    vault = context.vault
    ours = alarms.from_watchdogs(None)
    theirs = [alarm for alarm in alarms.from_watchdogs(vault) if alarm not in ours]
    checks = [*_alarm_checks(theirs), machines.check(vault, context.config["machine"])]
    return [asdict(check) for check in checks]


def _vault_check(context: Context, token: str, detail: str) -> Check:
    root = context.root
    if routing.bypasses_service(context):
        return Check(
            "service", True, f"{detail}, but RADAR_VAULT names {root}, which is written directly"
        )
    if routing.route_to(context).vault_id != routing.ask(context.service, token)["id"]:
        return Check(
            "service",
            False,
            f"{detail}, but it holds another vault than {root}",
            routing.OTHER_VAULT_FIX,
        )
    return Check("service", True, f"{detail}; it wrote, read back and searched")


def check_service_and_jobs(context: Context, now: float) -> Iterator[Check]:
    yield from _alarm_checks(alarms.from_watchdogs(None))
    if kinds.is_copy(context.root):
        yield from _copy_checks(context.root, now)
    if context.service:
        served = context.but(root=routing.served_root(context))
        try:
            check = _service_check(served if served.vault_name else context)
        except RadarError as error:
            check = Check.failed("service", error)
        yield replace(check, vault=served.vault_name)
    for job in status.status(context.config["schedule"], now):
        name = f"job {job['job']}"
        if job["ok"] is None:
            yield Check(name, True, job["detail"], "Look again after its first turn.")
        elif job["ok"]:
            yield Check(name, True, job["detail"])
        else:
            yield Check(name, False, job["detail"], f"Try `radar-hooks schedule run {job['job']}`.")


def _copy_checks(root: str, now: float) -> Iterator[Check]:
    """Age alone is only advice, since an idle machine has no reason to update."""
    stale = copy_status.staleness(root, now)
    if stale:
        yield Check("copy", not copy_status.is_failing(root), stale, "Run `radar-hooks sync`.")
    else:
        yield Check("copy", True, f"{root} was updated from the service within the last hour")
    left_out = folder.left_out(root)
    if left_out:
        named = text.printable(text.some(left_out, _MOST_NAMED))
        detail = f"the copy lacks files whose names this machine cannot safely hold: {named}"
        yield Check("copy names", False, detail, "Rename them in the service's vault.")
    edits = copy_status.stray_edits()
    if edits:
        yield Check("copy edits", False, edits, "This ends once that folder is empty.")


def _service_check(context: Context) -> Check:
    url = context.service
    token = service_client.stored_token()
    known_as = handshake.greet(url, token)
    detail = f"logged in to {url} as {known_as}"
    code, health = service_client.fetch(f"{url}/health", None, token, _HEALTH_SECONDS)
    if code == HTTPStatus.OK:
        return _vault_check(context, token, detail)
    why: object = code
    if isinstance(health, dict):
        why = health.get("problem") or health.get("error")
    fix = "Run doctor on the serving machine."
    return Check("service", False, f"{detail}, but it is not well: {why}", fix)
