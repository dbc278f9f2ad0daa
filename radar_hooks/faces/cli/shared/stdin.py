"""Text that is piped in, typed, or read from a file."""

import sys

import click

from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import Refused

MAX_BYTES = 10_000_000


def is_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def read(what: str) -> str:
    if sys.stdin is None:  # the caller has closed it
        return ""
    if sys.stdin.isatty():
        keys = "Ctrl-D"
        if sys.platform == "win32":
            keys = "Ctrl-Z and Enter"
        click.echo(f"Type the {what}, then {keys} on a line of its own.", err=True)
    data = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Refused(f"the {what} is far over the size limit", "Shorten or split it.")
    try:
        return decode(data).text
    except ValueError as error:
        raise Refused(f"cannot read the {what}: {error}", "Pass text.") from error
