"""Decide whether a vault is written through the service or through its folder.

A service is used only for the vault that it holds. What was found out is kept beside the token.
"""

import contextlib
import os
from dataclasses import asdict, dataclass

from radar_hooks.core.errors import BadConfig, RadarError
from radar_hooks.core.store import copy_status, kinds, local
from radar_hooks.operations.delivery import handshake, service_client
from radar_hooks.vault import identity
from radar_hooks.vault.context import Context
from radar_hooks.vault.identity import Description

SYNCED_COPY_FIX = (
    f"If this is a synced copy, it needs the file {identity.ID_FILE} of the service's vault."
)
OTHER_VAULT_FIX = f"Serve this vault there, or run `radar-hooks logout`. {SYNCED_COPY_FIX}"


@dataclass(frozen=True)
class Route:
    url: str = ""  # empty for the folder
    vault_id: str = ""
    warning: str = ""


@dataclass(frozen=True)
class Binding:
    """The folder on this machine that was found to be the service's vault."""

    url: str
    root: str
    held: Description
    id_in_folder: str | None  # None if the folder could not be looked at


def _path() -> str:
    return kinds.SERVICE_VAULT.path()


def binding(url: str) -> Binding | None:
    try:
        found = Binding(**local.read_json(_path()))
    except TypeError:
        return None
    if found.url != url or not found.held["id"]:
        return None
    return found


def bind(found: Binding) -> None:
    local.write_json(_path(), asdict(found), durable=True)


def forget() -> None:
    local.remove(_path())


def ask(url: str, token: str) -> Description:
    """Ask the service which vault it holds."""
    handshake.greet(url, token)
    held = service_client.call(url, "/vault", None, token, 30)
    return {"id": held["id"], "files": held["files"]}


def holds(context: Context, held: Description) -> bool:
    return context.look(identity.matches, held)


def id_in_folder(context: Context) -> str | None:
    try:
        return context.look(identity.id_at)
    except RadarError:
        return None


def service_of_copy(url: str) -> str:
    if not url:
        raise BadConfig(
            "this machine has only a copy of the vault, and is not logged in to its service",
            "Run `radar-hooks login URL`.",
        )
    return url


def route_to(context: Context) -> Route:
    url = context.service
    root = context.root
    if kinds.is_copy(root):
        return Route(service_of_copy(url), copy_status.vault_id(root))
    if not url or bypasses_service(context):
        return Route()
    known = binding(url)
    seen = id_in_folder(context)
    if known and known.root == root and seen in (None, known.id_in_folder):
        return Route(url, known.held["id"])
    held = _held_by_service(context, known)
    if not holds(context, held):
        warning = f"the service at {url} holds another vault than {root}, so it was not used"
        return Route(warning=f"{warning}. {OTHER_VAULT_FIX}")
    if not known or known.root == root or _is_installed(context):
        with contextlib.suppress(OSError):  # it is found out again next time
            bind(Binding(url, root, held, seen))
    return Route(url, held["id"])


def _held_by_service(context: Context, known: Binding | None) -> Description:
    if known and known.root != context.root:
        return known.held  # so another vault can be written while the service is down
    return ask(context.service, service_client.stored_token())


def _is_installed(context: Context) -> bool:
    return context.installed_root in ("", context.root)


def bypasses_service(context: Context) -> bool:
    """RADAR_VAULT names a folder of its own. It may be a copy, so its id proves nothing."""
    root = context.root
    known = binding(context.service)
    if known and known.root == root:
        return False
    if context.vault_name or (known and context.but(root=known.root).vault_name):
        return True  # an added vault has a service only by `login --vault`, and has it alone
    if _is_installed(context):
        return False
    return context.look(_is_writable_and_apart)


def _is_writable_and_apart(context: Context) -> bool:
    is_apart = os.path.realpath(context.root) != os.path.realpath(context.installed_root)
    return is_apart and os.access(context.root, os.W_OK)


def served_root(context: Context) -> str:
    """Return the folder that this machine's service is for, whatever RADAR_VAULT says."""
    known = binding(context.service)
    if known and known.root:
        return known.root
    return context.installed_root or context.root
