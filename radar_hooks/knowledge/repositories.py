"""Git repositories: what one is called on every machine, and where it lies on this one."""

import os
import re
import subprocess

from radar_hooks.base import local, spawn
from radar_hooks.base.errors import Unreachable

_PATIENCE = 30
_REMOTE = re.compile(r"(?:[a-z+]+://(?:[^/]*@)?([^/:@]+)(?::\d*)?/|(?:[^/]*@)?([^/:@\\]{2,}):(?!//))([^?#]*)", re.I)


def git(folder: str, *args: str) -> str | None:
    """None if git says no. It takes no lock, so it never gets in the person's way."""
    env = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        done = subprocess.run(
            [
                "git",
                "--no-optional-locks",
                "-c",
                "core.fsmonitor=",
                "-c",
                "log.showSignature=false",
                "-C",
                folder,
                *args,
            ],
            stdin=subprocess.DEVNULL,
            env=env,
            capture_output=True,
            timeout=_PATIENCE,
            creationflags=spawn.NO_WINDOW,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unreachable(f"cannot run git in {folder}: {error}", "Check that git is installed.") from error
    return None if done.returncode else done.stdout.decode(errors="replace").rstrip("\n")


def top_of(folder: str) -> str | None:
    """The working tree that holds this folder."""
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def normal_remote(url: str) -> str:
    """`host/owner/name` without scheme, credentials, port or `.git`; empty for a local path."""
    if not (match := _REMOTE.match(url.strip())) or url.lower().startswith("file:"):
        return ""
    host = re.sub(r"^(?:www|ssh)\.", "", (match[1] or match[2]).lower())
    return f"{host}/{match[3].strip('/').lower().removesuffix('.git')}"


def identity(top: str, hops: int = 2) -> str:
    """Its remote if that is on a network, or else its first commit. Empty before there is either."""
    remotes = (git(top, "remote") or "").split()
    for name in sorted(remotes, key=lambda name: name != "origin")[:1]:
        url = git(top, "remote", "get-url", name) or ""
        if remote := normal_remote(url):
            return remote
        origin = os.path.join(top, url.removeprefix("file://"))
        if hops and os.path.isdir(origin) and "/" in (inherited := identity(origin, hops - 1)):
            return inherited
    first = (git(top, "rev-list", "--max-parents=0", "HEAD") or "").split()
    return f"root-{first[-1][:12]}" if first else ""


def commit(top: str, name: str) -> str | None:
    """The full hash, if `name` is a hash or the start of one that git knows."""
    if not re.fullmatch(r"[0-9a-fA-F]{4,64}", name):
        return None
    found = git(top, "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
    return found if found and found.startswith(name.lower()) else None  # a branch can be named like a hash


def known() -> dict[str, str]:
    return local.read_json(local.state_path("repositories.json"))


def remember(top: str) -> str:
    """Note where the repository lies on this machine. Returns its identity."""
    name = identity(top)
    if name and known().get(name) != top:
        local.write_json(local.state_path("repositories.json"), {**known(), name: top})
    return name


def place_of(name: str) -> str | None:
    top = known().get(name)
    return top if top and os.path.exists(os.path.join(top, ".git")) else None
