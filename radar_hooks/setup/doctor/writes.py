"""Prove a verified write without leaving a note behind."""

import contextlib
import errno
import os
from dataclasses import asdict
from typing import Any

from radar_hooks.core import text
from radar_hooks.core.check import Check
from radar_hooks.core.errors import RadarError
from radar_hooks.core.store import kinds, local
from radar_hooks.operations.delivery import outbox, routing
from radar_hooks.vault import alarms
from radar_hooks.vault.context import Context
from radar_hooks.vault.drive import lock
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import write


def check_writes(context: Context) -> list[dict[str, Any]]:
    if context.is_read_only:
        return [asdict(Check("write", True, "none was tried, since it was added as read-only"))]
    vault = context.vault
    checks = [_locks(context)]
    if not context.service or routing.served_root(context) != context.root:
        checks.append(_write(vault))
    if not context.vault_name:  # the machine has one outbox for all
        checks.append(_outbox())
    return [asdict(check) for check in (*checks, *rescued(vault), *_moves(vault))]


def rescued(vault: Vault) -> list[Check]:
    # Where we cannot write, the clash is still reported.
    with contextlib.suppress(OSError, RadarError):
        write.settle_all(vault)
    others = [*alarms.from_watchdogs(vault), *alarms.from_moves(vault)]
    fix = (
        "Copy back what is missing. "
        "This ends once a person has listed the note's versions in a terminal."
    )
    return [
        Check("rescued text", False, alarm, fix)
        for alarm in alarms.raised(vault)
        if alarm not in others
    ]


def _moves(vault: Vault) -> list[Check]:
    fix = f"{alarms.MOVING} lists its notes."
    return [Check("move", False, alarm, fix) for alarm in alarms.from_moves(vault)]


def prove_write(vault: Vault) -> None:
    path = kinds.WRITE_PROBE.path(os.urandom(4).hex())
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


def _locks(context: Context) -> Check:
    stuck = lock.stuck(context.vault)
    if not stuck:
        return Check("locks", True, "none is stuck")
    count = text.count(len(stuck), "stuck lock")
    detail = f"{count}, such as {next(iter(stuck))}; the next write there has to wait"
    there = f" --vault {context.vault_name}" if context.vault_name else ""
    return Check("locks", False, detail, f"Run `radar-hooks unlock{there}`.")


def _outbox() -> Check:
    waiting = outbox.waiting()
    if waiting:
        count = text.count(len(waiting), "text")
        detail = f"{count} not written yet, such as: {outbox.describe(waiting[0])}"
        return Check("outbox", False, detail, "Run `radar-hooks outbox`.")
    folder = kinds.OUTBOX.folder()
    for name in local.names(folder):
        if name.endswith(".damaged"):
            detail = f"{os.path.join(folder, name)} is damaged"
            return Check("outbox", False, detail, "Save its text, and delete it.")
    return Check("outbox", True, "it is empty")
