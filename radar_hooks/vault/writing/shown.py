"""Refuse to act on a file that has changed since a person was shown it."""

from radar_hooks.core.errors import Changed
from radar_hooks.core.texts import at_desk
from radar_hooks.vault.context import Context
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import write


def check(path: str, data: bytes | None, sha256: str) -> None:
    """An empty `sha256` stands for a file that was not there."""
    present = ""
    if data is not None:
        present = write.sha256(data)
    if present != sha256:
        raise Changed(
            at_desk.CHANGED.instead_of(f"{path} has changed since it was shown", path=path),
            "Look at it again.",
        )


def check_all(context: Context, expected: dict[str, str]) -> None:
    vault = context.vault
    for path, sha256 in expected.items():
        check(path, write.read(vault, names.confined(vault, path)), sha256)
