"""A token per machine, kept as a hash on the machine that serves."""

import hashlib
import hmac
import secrets

import filelock

from radar_hooks.core import actor
from radar_hooks.core.errors import Refused
from radar_hooks.core.store import kinds, local


def _path() -> str:
    return kinds.TOKENS.path()


def _hash(token: str) -> str:
    """A token has 256 random bits, so it needs no slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _store(name: str, digest: str | None) -> None:
    """Keep a machine's hash, or remove it if there is none."""
    local.make_parent(_path())
    with filelock.FileLock(_path() + ".lock"):
        known = local.read_json(_path())
        if digest:
            known[name] = digest
        else:
            known.pop(name, None)
        local.write_json(_path(), known, durable=True)


def machines() -> list[str]:
    return sorted(local.read_json(_path()))


def issue(machine: str) -> str:
    name = actor.label(machine)
    for known in machines():
        # A machine's files in the vault are named in lower case.
        if known.lower() == name.lower():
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
    """The file is read anew each time, so that a revocation holds at once."""
    digest = _hash(token)
    for name, known in local.read_json(_path()).items():
        if hmac.compare_digest(known, digest):
            return name
    return None
