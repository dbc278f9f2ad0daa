"""Follow a redaction on any machine. Every refresh loads this module, so its imports wait."""

from collections.abc import Callable

from radar_hooks.core.store import kinds, local
from radar_hooks.index.build import indexer
from radar_hooks.vault.marker import Vault


def purge_if_redacted(vault: Vault) -> None:
    """Follow a redaction that was made elsewhere, unless that is done."""
    sign = indexer.redactions(vault)
    if sign and local.read_json(kinds.PURGED.path(vault.root)).get("redaction") != sign:
        erase(vault)


def erase(vault: Vault, mask: Callable[[bytes], bytes] | None = None) -> tuple[int, list[str]]:
    """Return how many files held it, and what failed.

    Windows keeps a file that is open. After any failure, the next refresh tries again.
    """
    from radar_hooks.core.store import scrubbing
    from radar_hooks.knowledge.catalog import announce

    sign = indexer.redactions(vault)
    announce.remove_own_if_redacted(vault)
    in_use = [vault.root, *vault.viewer.roots]
    masked, failures = scrubbing.scrub(in_use, mask)
    if not failures:
        local.write_json(kinds.PURGED.path(vault.root), {"redaction": sign})
    return masked, failures
