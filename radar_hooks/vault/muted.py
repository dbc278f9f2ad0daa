"""The notes that the prompt hook leaves out on every machine. This is on the prompt path."""

from __future__ import annotations

from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import BadConfig
from radar_hooks.core.store import kinds, local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.vault.marker import Vault

FILE = kinds.MUTED.path()  # one path to a line
# A merge keeps the lines of both sides, so it can bring one back. A sign here overrules it.
_UNMUTED = kinds.UNMUTED.folder()


def parse(data: bytes) -> list[str]:
    import unicodedata  # most vaults have no list, and their hooks are spared this

    lines = unicodedata.normalize("NFC", decode(data).text).split("\n")
    return sorted({line.strip() for line in lines if line.strip()})


def sign_of(path: str) -> str:
    return kinds.UNMUTED.path(local.key(path))


def in_force(vault: Vault, data: bytes) -> list[str]:
    signs = {f"{_UNMUTED}/{name}" for name in local.names(vault.path(_UNMUTED))}
    return [path for path in parse(data) if not signs or sign_of(path) not in signs]


def listed(vault: Vault) -> list[str]:
    try:
        return in_force(vault, local.read_bytes(vault.path(FILE)))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except ValueError as error:
        raise BadConfig(f"cannot read {vault.path(FILE)}: {error}", "Mend or delete it.") from error


def paths(vault: Vault) -> set[str]:
    """Return each path with its umlauts composed and decomposed, since drives differ in that."""
    composed = listed(vault)
    if not composed:
        return set()
    import unicodedata

    return {*composed, *(unicodedata.normalize("NFD", path) for path in composed)}
