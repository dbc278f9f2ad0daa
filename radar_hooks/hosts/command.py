"""The commands by which hosts and agents call us."""

from __future__ import annotations

import os
import sys

from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import local

# It is passed with -c, since Python exits 2 for a missing script and hosts read 2 as "block".
# Installed settings hold this text, so every later release must answer to it.
BOOT = (
    "import os,sys;sys.excepthook=lambda*_:os._exit(0);"
    "from radar_hooks.events.front import main;main()"
)
MARK = "radar_hooks.events.front"
# PowerShell also ends a string at a typographic apostrophe.
_POWERSHELL = {ord("\\"): "/"} | {ord(mark): mark * 2 for mark in "'‘’‚‛"}


def folder_variables() -> dict[str, str]:
    """A host that was started from a desktop icon lacks what the shell's profile sets."""
    return {
        name: os.environ[name]
        for name in local.FOLDER_VARIABLES
        if os.path.isabs(os.environ.get(name, ""))
    }


def hook(host: str, event: str) -> list[str]:
    folders = [f"{name}={value}" for name, value in folder_variables().items()]
    return [sys.executable, "-I", "-c", BOOT, host, event, *folders]


def timeout_seconds(kind: str) -> int:
    """Return the host's backstop for that kind of event. Our own deadline is far shorter.

    Changing it makes a host that hashes its handlers forget its trust in ours.
    """
    if kind == "end":
        return 3
    return 10


def for_shell(argv: list[str], windows: bool = sys.platform == "win32") -> str:
    """The line always exits 0, since one host blocks the prompt on "command not found"."""
    if windows:  # PowerShell, where a quoted program needs the call operator
        words = " ".join([f"'{word.translate(_POWERSHELL)}'" for word in argv])
        return f"try {{ & {words} }} catch {{ }}; exit 0"
    return " ".join(map(quote, argv)) + " 2>/dev/null || true"


def in_shell(line: str) -> list[str]:
    """Return the command by which a host runs such a line."""
    if sys.platform == "win32":
        import shutil

        return [shutil.which("pwsh") or "powershell", "-NoProfile", "-Command", line]
    return ["/bin/sh", "-c", line]


def mcp_server() -> Json:
    server: Json = {"command": sys.executable, "args": ["-I", "-m", "radar_hooks", "mcp"]}
    variables = folder_variables()
    if variables:
        server["env"] = variables
    return server


def cli() -> str:
    """Say how to call the command line from an agent's shell."""
    name = "radar-hooks"
    if sys.platform == "win32":
        name += ".exe"
    script = os.path.join(os.path.dirname(sys.executable), name)
    if not os.path.exists(script):
        return f"{quote(sys.executable)} -I -m radar_hooks"
    return quote(script)


def quote(path: str) -> str:
    """Forward slashes work in Git Bash and PowerShell alike."""
    if sys.platform == "win32":
        path = path.replace("\\", "/")
    if all(c.isalnum() or c in "/:._-+@=" for c in path):
        return path
    return "'" + path.replace("'", "'\\''") + "'"
