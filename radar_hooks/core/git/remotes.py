"""One name for a remote repository, however its URL is written."""

import fnmatch
import glob
import os
import re
from collections.abc import Iterator
from urllib.parse import unquote

from radar_hooks.core import lazy_re
from radar_hooks.core.store import inputs

_URL = lazy_re.compile(
    r"(?:[a-z+]+://(?:[^/]*@)?([^/:@]+)(?::\d*)?/|(?:[^/]*@)?([^/:@\\]{2,}):(?!//))([^?#]*)",
    re.IGNORECASE,
)
_DOMAIN = lazy_re.compile(r".+\.(?!(?:local|lan)$)[a-z]{2,}")
_ADDRESS = lazy_re.compile(r"[\d.]+|.*:.*")
_PUBLIC_HOSTS = lazy_re.compile(
    r"(?:.+\.)?(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|azure\.com|visualstudio\.com)"
)
# Bitbucket Server's paths for cloning by HTTPS and for browsing. By SSH it is PROJECT/REPOSITORY.
_BITBUCKET = lazy_re.compile(
    r"(?:(?:bitbucket|stash|git)/)?"
    r"(?:scm/([^/]+)/([^/]+)|projects/([^/]+)/repos/([^/]+)(?:/browse)?)"
)
_AZURE_FILLERS = ("_git", "_optimized", "_full", "defaultcollection")
_INCLUDE_DEPTH = 4


def as_written(url: str) -> str:
    """Return `host/path` without scheme, credentials, port or `.git`. A local path has none."""
    match = _URL.match(url.strip())
    if not match or url.lower().startswith("file:"):
        return ""
    host = match[1] or match[2]
    return _joined(host, match[3].strip("/").lower().removesuffix(".git"))


def _joined(host: str, path: str) -> str:
    return re.sub(r"^(?:www|ssh)\.", "", host.lower()) + "/" + path


def canonical(name: str) -> str:
    """Return one name for all of a hosting service's spellings. Other ids stay as they are."""
    if "/" not in name:
        return name
    host, _, path = unquote(name).lower().partition("/")
    host = host.removeprefix("altssh.")
    path = path.replace("/_ssh/", "/_git/")
    if host == "dev.azure.com" or host.endswith(".visualstudio.com"):
        return _on_azure(host, path)
    served = _BITBUCKET.fullmatch(path)
    if served and "gitlab" not in host and not _PUBLIC_HOSTS.fullmatch(host):
        path = "/".join(part for part in served.groups() if part)
    return _spelled(f"{host}/{path}")


def _spelled(name: str) -> str:
    """An id is one word in a citation, and decoding it again must not change it."""
    return name.replace("%", "%25").replace(" ", "%20")


def _on_azure(host: str, path: str) -> str:
    parts = [part for part in path.removeprefix("v3/").split("/") if part not in _AZURE_FILLERS]
    if host not in ("dev.azure.com", "vs-ssh.visualstudio.com"):
        parts.insert(0, host.partition(".")[0])
    elif host != "dev.azure.com" and not path.startswith("v3/"):
        return _spelled(f"{host}/{path}")  # only the URL's user name tells the organisation
    if len(parts) < 2:
        return _spelled(f"{host}/{path}")
    # A repository that is named like its project may leave the project out.
    return _spelled(f"dev.azure.com/{parts[0]}/{parts[1]}/_git/{parts[-1]}")


def name_of(url: str) -> str:
    """Return the canonical name of a remote, with this machine's SSH aliases resolved."""
    written = as_written(url)
    if not written:
        return ""
    host, _, path = written.partition("/")
    scheme, has_scheme, _ = url.lower().partition("://")
    if not has_scheme or "ssh" in scheme:
        host = _real_host(host)
    organisation = re.match(r"(?:ssh://)?([\w-]+)@vs-ssh\.visualstudio\.com", url.lower())
    if organisation and not path.startswith("v3/"):
        host = f"{organisation[1]}.visualstudio.com"
    return canonical(_joined(host, path))


def has_private_host(name: str) -> bool:
    """Tell whether the host is an alias or an address, which other machines may call otherwise."""
    return not _DOMAIN.fullmatch(name.partition("/")[0])


def path_on_host(name: str) -> str:
    return canonical(name).partition("/")[2]


def _real_host(host: str) -> str:
    """Resolve an alias, unless it leads to an address or is a proper name itself."""
    target = _configured_host_name(host)
    if not target or _ADDRESS.fullmatch(target):
        return host
    if (
        not _DOMAIN.fullmatch(host)
        or host.endswith(f".{target}")
        or _PUBLIC_HOSTS.fullmatch(target)
    ):
        return target
    return host


def ssh_config_path() -> str:
    return os.path.expanduser(os.path.join("~", ".ssh", "config"))


def _configured_host_name(host: str) -> str:
    """`ssh -G` would tell, but it runs the commands of `Match exec` and may ask the network."""
    for keyword, values in _ssh_settings(ssh_config_path(), host, _INCLUDE_DEPTH):
        if keyword == "hostname":
            return values[0].lower().replace("%h", host)
    return ""


def _ssh_settings(path: str, host: str, depth: int) -> Iterator[tuple[str, list[str]]]:
    """Yield the settings that apply to the host, in the order in which ssh reads them."""
    try:
        content = inputs.read_bytes(path).decode("utf-8-sig", errors="replace")
    except OSError:
        return
    applies = True
    for line in content.split("\n"):
        words = [word.strip('"') for word in re.findall(r'"[^"]*"|[^\s=]+', line.partition("#")[0])]
        if len(words) < 2:
            continue
        keyword, values = words[0].lower(), words[1:]
        if keyword == "host":
            applies = _matches(host, values)
        elif keyword == "match":
            by_name = len(values) == 2 and values[0].lower() in ("host", "originalhost")
            applies = by_name and _matches(host, values[1].split(","))
        elif applies and keyword == "include" and depth:
            for pattern in values:
                pattern = os.path.join(
                    os.path.dirname(ssh_config_path()), os.path.expanduser(pattern)
                )
                inputs.note_status(os.path.dirname(pattern))
                for included in sorted(glob.glob(pattern)):
                    yield from _ssh_settings(included, host, depth - 1)
        elif applies:
            yield keyword, values


def _matches(host: str, patterns: list[str]) -> bool:
    matching = [one for one in patterns if fnmatch.fnmatchcase(host, one.lower().removeprefix("!"))]
    return bool(matching) and not any(one.startswith("!") for one in matching)
