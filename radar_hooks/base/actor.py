"""Who is acting. This keeps honest agents honest; it is no security boundary."""

import getpass
import os
import re
import sys
from dataclasses import dataclass

from radar_hooks.base.errors import Refused

# OLD NAME: this table, agent, current, host and _has_terminal are now in hosts/acting.py.
# What each host sets for its shell tool. CLAUDECODE is not among them, since Claude Code's IDE
# extensions also set it in a person's terminal.
HOST_VARIABLES = {
    "CLAUDE_CODE_CHILD_SESSION": "claude-code",
    "CLAUDE_CODE_SESSION_ID": "claude-code",
    "CLAUDE_CODE_ENTRYPOINT": "claude-code",  # the only one of the three that old clients set
    "CODEX_THREAD_ID": "codex",
    "CODEX_SANDBOX": "codex",
    "CODEX_CI": "codex",
    "GEMINI_CLI": "gemini-cli",
    "AI_AGENT": "agent",
}


@dataclass(frozen=True)
class Actor:
    name: str  # human:NAME, process:NAME, or an agent's host
    machine: str

    @property
    def is_person(self) -> bool:
        return is_person(self.name)

    def require_person(self, action: str) -> None:
        if not self.is_person:
            raise Refused(
                f"only a person can {action}",
                "Ask the person to run this command in their own terminal.",
            )


def is_person(name: str) -> bool:
    return name.lower().startswith("human:")


def label(name: str) -> str:
    """Return a name that is safe in a file name, a tag, a header and a cp1252 note."""
    name = name.translate(str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"}))
    return re.sub(r"[^A-Za-z0-9_.]+", "-", name).strip("-.")[:60] or "unknown"


def agent(machine: str, client: str = "") -> Actor:
    unknown = "claude-code" if os.environ.get("CLAUDECODE") else "agent"
    return Actor(label(client or host() or unknown), label(machine))


def current(machine: str) -> Actor:
    if host() or not _has_terminal():
        return agent(machine)
    try:
        user = getpass.getuser()
    except (KeyError, OSError, ImportError):
        user = "unknown"
    return Actor(f"human:{label(user)}", label(machine))


def host() -> str:
    """The host whose agent started this process, if one did."""
    return next((name for variable, name in HOST_VARIABLES.items() if os.environ.get(variable)), "")


def _has_terminal() -> bool:
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.windll.kernel32.GetConsoleWindow())
    else:
        try:
            os.close(os.open("/dev/tty", os.O_RDONLY))
        except OSError:
            return False
        return True
