"""Prove a verified write without leaving a note behind."""

import contextlib
import errno
import os
from dataclasses import asdict
from typing import Any

from radar_hooks.base import local, text
from radar_hooks.base.check import Check
from radar_hooks.base.errors import RadarError
from radar_hooks.base.records import Config
from radar_hooks.operations import outbox
from radar_hooks.vault import alarms, lock, marker, write
from radar_hooks.vault.marker import Vault


def examine(root: str, config: Config) -> list[dict[str, Any]]:
    vault = marker.reach(root)
    checks = [_locks(vault)]
    if not config["service"]:
        checks.append(_write(vault))
    return [asdict(check) for check in (*checks, _outbox(), *rescued(vault))]


def rescued(vault: Vault) -> list[Check]:
    with contextlib.suppress(
        OSError, RadarError
    ):  # where we cannot write, the clash is still reported
        write.settle_all(vault)
    watchdogs = alarms.of_watchdogs(vault)
    fix = "Copy back what is missing. This ends once a person has listed the note's versions in a terminal."
    return [
        Check("rescued text", False, alarm, fix)
        for alarm in alarms.raised(vault)
        if alarm not in watchdogs
    ]


def prove_write(vault: Vault) -> None:
    path = f".radar/probe-{os.urandom(4).hex()}"
    try:
        write.rewrite(vault, path, lambda _: os.urandom(16).hex().encode(), keep=False)
    finally:
        local.remove(vault.path(path))


def _write(vault: Vault) -> Check:
    try:
        prove_write(vault)
    except RadarError as error:
        if getattr(error.__cause__, "errno", None) in (errno.EROFS, errno.EACCES, errno.EPERM):
            return Check(
                "write",
                True,
                "the vault is read-only here",
                "Recall works. Writes wait in the outbox.",
            )
        return Check.failed("write", error)
    return Check("write", True, "a file under .radar/ was locked, written and read back")


def _locks(vault: Vault) -> Check:
    if stuck := lock.stuck(vault):
        detail = f"{text.count(len(stuck), 'stuck lock')}, such as {stuck[0]}; the next write there has to wait"
        return Check("locks", False, detail, "Run `radar-hooks unlock`.")
    return Check("locks", True, "none is stuck")


def _outbox() -> Check:
    if waiting := outbox.waiting():
        detail = f"{text.count(len(waiting), 'text')} not written yet, such as: {outbox.describe(waiting[0])}"
        return Check("outbox", False, detail, "Run `radar-hooks outbox`.")
    if damaged := [
        name for name in local.names(local.state_path("outbox")) if name.endswith(".damaged")
    ]:
        return Check(
            "outbox",
            False,
            f"{local.state_path('outbox', damaged[0])} is damaged",
            "Save its text, and delete it.",
        )
    return Check("outbox", True, "it is empty")
