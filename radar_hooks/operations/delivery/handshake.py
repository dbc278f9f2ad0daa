"""The one check that a machine and its write service are of the same release."""

import re

from radar_hooks import __version__
from radar_hooks.core.errors import Unreachable
from radar_hooks.core.texts import at_desk
from radar_hooks.operations.delivery import service_client

_SECONDS = 10


def greet(url: str, token: str) -> str:
    """Return the name under which the service knows us.

    A service of another release counts as unreachable, so that text waits in the outbox.
    """
    answer = service_client.call(url, "/whoami", None, token, _SECONDS)
    check_version(url, str(answer["version"]))
    return str(answer["machine"])


def check_version(url: str, theirs: str) -> None:
    if _release(theirs) == _release(__version__):
        return
    fix = "Upgrade radar-hooks on this machine, and restart your agents."
    if _release(theirs) < _release(__version__):
        fix = "Upgrade radar-hooks on the serving machine, and restart `radar-hooks serve` there."
    said = f"the service at {url} has version {theirs}, and this machine has {__version__}"
    raise Unreachable(
        at_desk.SERVICE_VERSION.instead_of(said, url=url, theirs=theirs, ours=__version__), fix
    )


def _release(version: str) -> list[int]:
    """The third number counts fixes, which change no request."""
    return [int(number) for number in re.findall(r"\d+", version)[:2]]
