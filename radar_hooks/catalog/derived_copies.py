"""What this machine derives from notes. All of it goes after a redaction on any machine."""

from radar_hooks.base import local
from radar_hooks.search import indexer
from radar_hooks.vault.marker import Vault


def purge_if_redacted(vault: Vault) -> None:
    try:
        latest = local.read_bytes(vault.path(indexer.REDACTIONS)).hex()
    except FileNotFoundError:
        return
    done = local.cache_path("purged", f"{local.key(vault.root)}.json")
    if local.read_json(done).get("redaction") == latest:
        return
    if _purge(vault):
        local.write_json(done, {"redaction": latest})


def _purge(vault: Vault) -> bool:
    """Say whether all is gone. The imports wait, since every refresh loads this module."""
    import shutil
    from pathlib import Path

    from radar_hooks.catalog import announce

    announce.remove_own_if_redacted(vault)
    shutil.rmtree(local.state_path("snapshots"), ignore_errors=True)
    # Whole files go, since SQLite keeps deleted text in its free pages. The index rebuilds itself.
    caches = [
        path
        for path in Path(local.cache_path()).glob(f"*-{local.key(vault.root)}.*")
        if path.is_file()
    ]
    for path in caches:
        local.remove(str(path))
    # Windows keeps a file that is open. The next refresh then tries again.
    return not any(path.exists() for path in caches)
