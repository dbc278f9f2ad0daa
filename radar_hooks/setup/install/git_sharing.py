"""Turn the sharing of a vault by git on or off."""

import os

from radar_hooks.core.settings import config
from radar_hooks.core.store import copy_status, kinds, local
from radar_hooks.knowledge.git import registering
from radar_hooks.runtime import isolate, spawn


def check(root: str) -> None:
    """Refuse a folder that cannot be shared by git."""
    root = os.path.abspath(os.path.expanduser(root))
    if kinds.is_copy(root):
        raise copy_status.refusal("share by git")
    isolate.call(_check, root, drive=root)


def _check(root: str) -> None:
    registering.usable_clone(root)


def turn(root: str, is_on: bool, dry_run: bool = False) -> str:
    """Return the step for the person to read."""
    if not dry_run:
        _turn(root, is_on)
    if is_on:
        return f"commit our writes in {root}, and pull and push it with git"
    return f"leave git in {root} to you"


def _turn(root: str, is_on: bool) -> None:
    stored = config.stored()
    others = [folder for folder in stored.get("git_sync", []) if folder != root]
    config.save({**stored, "git_sync": [*others, root] if is_on else others})
    if is_on:
        isolate.call(_prepare, root, drive=root)
        spawn.background("git", root)
    else:
        for file in [kinds.GIT_SYNC.path(root), *kinds.UNCOMMITTED.files(root)]:
            local.remove(file)


def _prepare(root: str) -> None:
    registering.register(registering.usable_clone(root))
    local.write_json(kinds.GIT_SYNC.path(root), {"at": 0})
