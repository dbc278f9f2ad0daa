"""Sweep this machine's folders after a redaction on any machine.

The cache is deleted, since an index or a database hides text from any search. In the state folder,
the machine that was told the secret masks it in every file. The others only see the vault's sign,
so they drop whatever may quote a note. Every refresh loads this module, so its imports wait.
"""

import contextlib
import os
from collections.abc import Callable, Iterator

from radar_hooks.core.errors import BadConfig, cause
from radar_hooks.core.fastjson import Json
from radar_hooks.core.settings import config
from radar_hooks.core.store import local
from radar_hooks.index import store
from radar_hooks.index.build import indexer
from radar_hooks.vault.marker import Vault

# The model is no text of the vault, and a masked copy of the vault's settings would change them.
_NEVER_MASKED = ("models", "settings-")


def _without_news(record: Json) -> Json:
    """Without a version the board is read again, so what was not told yet is not lost."""
    return {**record, "news": {}, "version": ""}


def _without_chat(record: Json) -> Json:
    return {**record, "seen": [one for one in record.get("seen", []) if one["kind"] != "chat"]}


def _without_quotes(record: Json) -> Json:
    result = record.get("result", {})
    lists: Json = {key: [] for key, value in result.items() if isinstance(value, list)}
    return {**record, "result": result | lists}


# The state files that may quote a note, each with what remains of it. None deletes the file.
_QUOTING: dict[str, Callable[[Json], Json] | None] = {
    "snapshots/*": None,
    "crashes.log*": None,
    "seen/*.tmp": None,
    "seen/*-cards.json": _without_news,
    "sessions/*.json": _without_chat,
    "delivered/*.json": _without_quotes,
    "jobs/*.json": lambda record: {**record, "detail": ""},
    "applied/*/*.json": lambda record: {},  # the file itself says that the request came before
}


def purge_if_redacted(vault: Vault) -> None:
    """Follow a redaction that was made elsewhere, unless that is done."""
    sign = indexer.redactions(vault)
    if sign and local.read_json(_done_path(vault)).get("redaction") != sign:
        _finish(vault, sign, _drop_quotes())


def erase(vault: Vault, clean: Callable[[bytes], bytes]) -> tuple[int, list[str]]:
    """Follow this machine's own redaction. Return how many files held it, and what failed."""
    cleaned = 0
    failures: list[str] = []
    for file in _state_files():
        with _noting_failure(file, failures):
            data = local.read_bytes(file)
            masked = clean(data)
            if masked != data:
                local.write_bytes(file, masked, durable=True)
                cleaned += 1
    return cleaned, _finish(vault, indexer.redactions(vault), failures)


def _finish(vault: Vault, sign: str, failures: list[str]) -> list[str]:
    """Windows keeps a file that is open. After any failure, the next refresh tries again."""
    from radar_hooks.knowledge.catalog import announce

    announce.remove_own_if_redacted(vault)
    failures = failures + _drop_cache(vault)
    if not failures:
        local.write_json(_done_path(vault), {"redaction": sign})
    return failures


def _done_path(vault: Vault) -> str:
    return local.state_path(f"purged-{local.key(vault.root)}.json")


def _state_files() -> Iterator[str]:
    for folder, subfolders, names in os.walk(local.state_path()):
        subfolders[:] = [name for name in subfolders if not name.startswith(_NEVER_MASKED)]
        for name in names:
            file = os.path.join(folder, name)
            # Sockets and pipes lie here too, and Windows cannot read a lock that is held.
            is_plain = os.path.isfile(file) and not name.endswith(".lock")
            if is_plain and not name.startswith(_NEVER_MASKED):
                yield file


def _drop_quotes() -> list[str]:
    from pathlib import Path

    failures: list[str] = []
    for pattern, remainder in _QUOTING.items():
        for file in map(str, Path(local.state_path()).glob(pattern)):
            with _noting_failure(file, failures):
                if remainder is None:
                    os.unlink(file)
                else:
                    _reduce(file, remainder)
    return failures


def _reduce(file: str, remainder: Callable[[Json], Json]) -> None:
    """The file keeps its time, by which it expires."""
    status = os.stat(file)
    try:
        rest = remainder(local.read_json(file))
    except (TypeError, KeyError, AttributeError):  # it is damaged
        rest = {}
    local.write_json(file, rest)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def _drop_cache(vault: Vault) -> list[str]:
    """Any other index may be this vault's under a former path. Those in use rebuild themselves."""
    import shutil

    in_use = [store.path(vault.root)]
    with contextlib.suppress(BadConfig):
        in_use.append(store.path(config.stored().get("vault", vault.root)))
    failures: list[str] = []
    for path in map(local.cache_path, local.names(local.cache_path())):
        if path in in_use:
            continue
        with _noting_failure(path, failures):
            if os.path.isdir(path):
                shutil.rmtree(path)
            else:
                os.unlink(path)
    return failures


@contextlib.contextmanager
def _noting_failure(file: str, failures: list[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if os.path.lexists(file):
            failures.append(f"{file} may still hold it: {cause(error)}")
