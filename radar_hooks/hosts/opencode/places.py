"""Where OpenCode and its forks keep things. This module is on the prompt path."""

import os

_BEFORE_SESSION = "#"


def variable(program: str, name: str) -> str:
    return f"{program.upper()}_{name}"


def data_folder(program: str) -> str:
    """The folders follow XDG on every system, Windows included."""
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(data, program)


def database(program: str) -> str:
    name = os.environ.get(variable(program, "DB")) or f"{program}.db"
    return os.path.join(data_folder(program), name)


def address(database_path: str, session: str) -> str:
    """One database holds every session, so this stands in for the path of a transcript."""
    return f"{database_path}{_BEFORE_SESSION}{session}"


def split(session_address: str) -> tuple[str, str]:
    """Return the database's path and the session."""
    database_path, _, session = session_address.rpartition(_BEFORE_SESSION)
    return database_path, session
