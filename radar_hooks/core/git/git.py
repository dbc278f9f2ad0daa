"""Git repositories: what one is called on every machine, and where it lies on this one."""

import os
import re
from collections.abc import Container
from urllib.parse import urlsplit

from radar_hooks.core.errors import Unreachable
from radar_hooks.core.git import remotes, worktrees
from radar_hooks.core.store import inputs, kinds, local

_PATIENCE = 30
_SETTINGS = ("core.fsmonitor=", "log.showSignature=false", "i18n.logOutputEncoding=UTF-8")


def git(folder: str, *args: str, patience: float = _PATIENCE) -> str | None:
    """Return git's output, or None if it says no. It takes no lock, so it is in nobody's way."""
    import subprocess  # most commands that load this module never run git

    env = worktrees.environment()
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *settings, "-C", folder, *args],
            stdin=subprocess.DEVNULL,
            env=env,
            capture_output=True,
            timeout=patience,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unreachable(
            f"cannot run git in {folder}: {error}", "Check that git is installed."
        ) from error
    if not done.returncode:
        return done.stdout.decode(errors="replace").rstrip("\n")
    if b"safe.directory" in done.stderr:  # the setting's name is the same in every language
        raise Distrusted(
            f"git refuses to read {folder}: {Distrusted.WHY}",
            "If you trust it, run: "
            f'git config --global --add safe.directory "{worktrees.top_of(folder) or folder}"',
        )
    return None


class Distrusted(Unreachable):
    """Git's own safety check refuses the repository. We never override it."""

    WHY = "it belongs to another user and is not listed in git's safe.directory"


def normal_remote(url: str) -> str:
    """Return what every machine calls the repository at this URL. A local path has no name."""
    return remotes.canonical(remotes.as_written(url))


def _remote_url(top: str) -> str:
    names = (git(top, "remote") or "").split("\n")
    name = names[0]
    if "origin" in names:
        name = "origin"
    if not name:
        return ""
    return git(top, "remote", "get-url", "--", name) or ""


def _local_path(top: str, url: str) -> str:
    if url.startswith("file://"):
        from urllib.request import url2pathname  # slow to import, and rarely needed

        return url2pathname(urlsplit(url).path)
    return os.path.join(top, url)


def identity(top: str, hops: int = 2) -> str:
    """Return its remote on a network, or else its first commit, or else an empty string."""
    top = worktrees.main_of(top)
    _note_settings(top)
    url = _remote_url(top)
    remote = remotes.name_of(url)
    if remote:
        return remote
    inherited = ""
    if url:
        inputs.note_status(_local_path(top, url))  # its drive may come or go
    if url and hops and os.path.isdir(_local_path(top, url)):
        try:
            inherited = identity(_local_path(top, url), hops - 1)
        except Distrusted:
            inherited = ""  # the clone itself is readable, and has a first commit
    if "/" in inherited or (inherited and is_shallow(top)):
        return inherited
    return root_of(top)


def _note_settings(top: str) -> None:
    """Note the files that git reads its settings from, and those that it would if they existed."""
    if not inputs.is_recording():
        return
    inputs.note_content(os.path.join(worktrees.shared_folder(top), "config"))
    inputs.note_content(os.path.expanduser("~/.gitconfig"))
    user_folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    inputs.note_content(os.path.join(user_folder, "git", "config"))
    fields = (git(top, "config", "--list", "--show-origin", "-z") or "").split("\0")
    for origin, setting in zip(fields[::2], fields[1::2], strict=False):
        if origin.startswith("file:"):
            inputs.note_content(os.path.join(top, origin.removeprefix("file:")))
        if setting.startswith("includeif.onbranch:"):
            note_history(top)


def note_history(top: str) -> None:
    """Note what HEAD is, since another history has another first commit."""
    if not inputs.is_recording():
        return
    shared = worktrees.shared_folder(top)
    head = os.path.join(worktrees.git_folder(top), "HEAD")
    for name in ("packed-refs", "shallow", "reftable/tables.list"):
        inputs.note_status(os.path.join(shared, name))
    try:
        target = os.fsdecode(inputs.read_bytes(head)).strip()
    except OSError:
        return
    if target.startswith("ref: "):
        inputs.note_content(os.path.join(shared, target.removeprefix("ref: ")))


def root_of(top: str) -> str:
    note_history(top)
    first = (git(top, "rev-list", "--max-parents=0", "HEAD", "--") or "").split()
    if not first:
        return ""
    return f"root-{first[-1][:12]}"


def is_shallow(top: str) -> bool:
    path = os.path.join(worktrees.shared_folder(top), "shallow")
    inputs.note_status(path)
    return os.path.exists(path)


def is_false_root(top: str, name: str) -> bool:
    """Tell whether the id names a commit that only looked like the first in a shallow clone."""
    if not re.fullmatch(r"root-[0-9a-f]+", name):
        return False
    content = git(top, "cat-file", "commit", name.removeprefix("root-")) or ""
    return "\nparent " in content.partition("\n\n")[0]


def commit(top: str, name: str) -> str | None:
    """Return the full hash, if `name` is a hash or the start of one that git knows."""
    if not re.fullmatch(r"[0-9a-fA-F]{4,64}", name):
        return None
    found = git(top, "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
    if found and found.startswith(name.lower()):  # a branch can be named like a hash
        return found
    return None


def known() -> dict[str, str]:
    return local.read_json(kinds.REPOSITORIES.path())


def remember(top: str, registered: Container[str]) -> str:
    """Note that someone works in this clone, and return its identity.

    Cited files are compared in one place per repository. A worktree never takes that place from
    another checkout, and no clone takes it from a registered project.
    """
    name = identity(top)
    if not name:
        return ""
    place = place_of(name)
    if not place or not (place in registered or worktrees.is_temporary(top)):
        settle(top, name)
    return name


def settle(top: str, name: str) -> None:
    """Make this clone the place where the repository's cited files are compared."""
    top = worktrees.main_of(top)
    if not os.path.exists(os.path.join(top, ".git")):  # a bare repository, or a part of one
        return
    places = known()
    # Notes may cite the repository by its URL as it is written here, such as with an SSH alias.
    names = {name, remotes.as_written(_remote_url(top))} - {""}
    names.update(other for other in places if remotes.canonical(other) == name)
    if any(places.get(one) != top for one in names):
        local.write_json(kinds.REPOSITORIES.path(), places | dict.fromkeys(names, top))


def place_of(name: str) -> str | None:
    places = known()
    wanted = remotes.canonical(name)
    spellings = [wanted, name]
    if name not in places:
        spellings += [other for other in places if remotes.canonical(other) == wanted]
    for spelling in spellings:
        top = places.get(spelling)
        if top and os.path.exists(os.path.join(top, ".git")):
            return worktrees.main_of(top)
    return None
