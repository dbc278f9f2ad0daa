"""A token per machine, kept as a hash on the machine that serves."""

import hashlib
import hmac
import secrets

import filelock

from radar_hooks.base import actor, local
from radar_hooks.base.errors import Refused


def _path() -> str:
    return local.config_path("tokens.json")


def _hash(token: str) -> str:
    return hashlib.sha256(
        token.encode(errors="replace")
    ).hexdigest()  # 256 random bits need no slow hash


def _store(name: str, digest: str | None) -> None:
    local.make_parent(_path())
    with filelock.FileLock(_path() + ".lock"):
        known = {**local.read_json(_path()), name: digest}
        local.write_json(
            _path(), {key: value for key, value in known.items() if value}, durable=True
        )


def machines() -> list[str]:
    return sorted(local.read_json(_path()))


def issue(machine: str) -> str:
    name = actor.label(machine)
    # A machine's files in the vault are named in lower case.
    if known := next((other for other in machines() if other.lower() == name.lower()), None):
        raise Refused(
            f"{known} has a token already",
            f"To replace it, first run `radar-hooks token revoke {known}`.",
        )
    token = f"radar_{secrets.token_hex(32)}"
    _store(name, _hash(token))
    return token


def revoke(machine: str) -> None:
    if actor.label(machine) not in machines():
        raise Refused(f"{machine} has no token", "`radar-hooks token list` shows who has.")
    _store(actor.label(machine), None)


def owner(token: str) -> str | None:
    """Read anew each time, so that a revocation holds at once."""
    digest = _hash(token)
    return next(
        (
            name
            for name, known in local.read_json(_path()).items()
            if hmac.compare_digest(known, digest)
        ),
        None,
    )
