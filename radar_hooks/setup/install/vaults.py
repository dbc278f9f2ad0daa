"""Give this machine a further vault, list them, and take one away."""

import contextlib
import os
import re
from typing import TypedDict

from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.core.settings import config
from radar_hooks.core.settings.records import VaultEntry
from radar_hooks.core.store import scrubbing
from radar_hooks.operations.delivery import dispatch, outbox
from radar_hooks.runtime import isolate
from radar_hooks.setup.install import git_sharing
from radar_hooks.vault import choice
from radar_hooks.vault.context import Context, is_inside
from radar_hooks.vault.create import prepare

# One letter and a colon would be a drive on Windows.
_NAME = re.compile(r"[a-z][a-z0-9_-]{1,31}")
# With a colon, these already mean something where a note or a source is named.
_RESERVED = ("commit", "doi", "file", "git", "http", "https", "mailto", "obsidian")


class Listed(TypedDict):
    name: str  # empty for the first vault
    folder: str
    read_only: bool
    projects: list[str]
    waiting: int  # texts in the outbox


class Removed(TypedDict):
    name: str
    folder: str
    delivered: list[str]
    waiting: int
    warnings: list[str]


def add(
    context: Context, name: str, folder: str, read_only: bool, projects: list[str], create: bool
) -> list[str]:
    """Return the steps that were taken. Whatever is refused is refused before the first."""
    context.actor.require_person("add a vault")
    _check_name(context, name)
    if not folder.strip() or not all(project.strip() for project in projects):
        raise Refused("cannot add a vault with an empty folder or project name", "Spell it out.")
    root = os.path.abspath(os.path.expanduser(folder))
    real = isolate.call(_real_path, root, drive=root)
    _check_apart(context, root, real)
    steps: list[str] = isolate.call(prepare, root, create, False, read_only, drive=root)
    entry = VaultEntry(
        folder=root, real=real, read_only=read_only, projects=list(dict.fromkeys(projects))
    )
    stored = config.stored()
    config.save({**stored, "vaults": {**stored.get("vaults", {}), name: entry}})
    return [*steps, f"add {root} as `{name}` to {config.path()}"]


def _check_name(context: Context, name: str) -> None:
    if not context.installed_root:
        raise Refused("cannot add a vault before there is a first one", config.INSTALL_FIX)
    if not _NAME.fullmatch(name):
        raise Refused(
            f"cannot call a vault {name[:80]!r}",
            "Use 2 to 32 of a-z, 0-9, - and _, starting with a letter, such as `team`.",
        )
    if name in _RESERVED:
        raise Refused(
            f"cannot call a vault `{name}`: `{name}:` starts an address", "Choose another name."
        )
    if name in context.config["vaults"]:
        raise Refused(
            f"there is a vault `{name}` already, in {context.config['vaults'][name]['folder']}",
            f"Choose another name, or run `radar-hooks vault remove {name}` first.",
        )


def _real_path(root: str) -> str:
    return os.path.realpath(root)


def _check_apart(context: Context, root: str, real: str) -> None:
    """A note in two vaults would get past the limits of either."""
    for other in _every(context):
        # A drive may ignore letter case, and asking one that is away could hang.
        ours = {root.casefold(), real.casefold()}
        theirs = {other.root.casefold(), other.real_root.casefold()}
        if any(is_inside(a, b) or is_inside(b, a) for a in ours for b in theirs):
            raise Refused(
                f"cannot add {root}: it overlaps the vault in {other.root}",
                "Name a folder that is neither that vault, nor inside it, nor around it.",
            )


def _every(context: Context) -> list[Context]:
    """RADAR_VAULT does not change which vaults the machine has."""
    first = context.but(root=context.installed_root or context.root)
    return first.vaults(None if context.is_person else context.project_names)


def listed(context: Context) -> list[Listed]:
    found = []
    for one in _every(context):
        entry = context.config["vaults"].get(one.vault_name)
        found.append(
            Listed(
                name=one.vault_name,
                folder=one.root,
                read_only=one.is_read_only,
                projects=entry["projects"] if entry else [],
                waiting=len(outbox.waiting(one.root)),
            )
        )
    return found


def remove(context: Context, name: str) -> Removed:
    """The folder stays, and so does text in the outbox that cannot be delivered now."""
    context.actor.require_person("remove a vault")
    leaving = choice.by_name(context, name)
    delivered = []
    with contextlib.suppress(RadarError):  # a vault that is gone must be removable
        delivered = list(map(leaving.full_name, dispatch.deliver_outbox(leaving).paths))
    stored = config.stored()
    del stored["vaults"][name]
    config.save(stored)
    git_sharing.turn(leaving.root, is_on=False)
    return Removed(
        name=name,
        folder=leaving.root,
        delivered=delivered,
        waiting=len(outbox.waiting(leaving.root)),
        warnings=scrubbing.drop_vault(leaving.root),
    )
