"""How a service and a copy find out where they differ, without naming every file.

A manifest gives the hash of each file by its path. Paths fall into parts by their own hash. The
copy sends one short digest for each part, and the service lists only the parts that differ.
"""

import hashlib
import re
import time
from collections.abc import Mapping
from typing import NotRequired, TypedDict

from radar_hooks.core.decoding import readable
from radar_hooks.core.store import kinds, survey
from radar_hooks.core.store.cache import Cache
from radar_hooks.vault.files import excluded, listing, pool, reading
from radar_hooks.vault.files.listing import FileSignature
from radar_hooks.vault.marker import Vault

Manifest = dict[str, str]

PARTS = 128
MOST_FILES = 500  # in one batch
_DIGEST_LENGTH = 8
_SETTLED_NS = 3_000_000_000  # a drive's clock may be too coarse to tell two newer writes apart
_RECORD_NAME = re.compile(r"\.radar(/[^./][^/]*)+")
# Only these of our own files travel. The others quote earlier or private text, or serve writers.
RECORD_FOLDERS = (
    kinds.REVIEW,
    kinds.SETTERS,
    kinds.WITNESSES,
    kinds.ACTIVITY,
    kinds.MACHINES,
    kinds.ALARMS,
)
_RECORDS = (
    *RECORD_FOLDERS,
    kinds.MARKER,
    kinds.VAULT_ID,
    kinds.MUTED,
    kinds.REDACTIONS,
    kinds.IGNORED_SOURCES,
)


class Changes(TypedDict):
    parts: list[int]  # those that differ
    files: Manifest  # all that is in them
    unreadable: list[str]  # what is behind these is unknown, not deleted
    next: int  # the part at which to ask on, or PARTS
    behind: NotRequired[bool]  # the service's own pull by git has failed


class File(TypedDict):
    path: str
    data: str | None  # in base64; None if it can no longer be had
    mtime_ns: int


class Batch(TypedDict):
    files: list[File]  # the first of those that were asked for


def may_travel(path: str) -> bool:
    if is_note(path) or path in excluded.KEYS:
        return True
    return bool(_RECORD_NAME.fullmatch(path)) and survey.in_vault(path) in _RECORDS


def is_note(path: str) -> bool:
    return listing.is_note(path) and "/." not in f"/{path}" and readable(path) == path


def hash_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def part_of(path: str) -> int:
    return hashlib.sha256(path.encode(errors="replace")).digest()[0] % PARTS


def split(files: Manifest) -> list[Manifest]:
    parts: list[Manifest] = [{} for _ in range(PARTS)]
    for path, hashed in files.items():
        parts[part_of(path)][path] = hashed
    return parts


def digest(part: Manifest) -> str:
    listed = "".join(f"{path}\0{part[path]}\0" for path in sorted(part))
    return hash_of(listed.encode(errors="replace"))[:_DIGEST_LENGTH]


def hashes(vault: Vault, signatures: Mapping[str, FileSignature]) -> Manifest:
    """Read only the files that have changed since last time. Unreadable ones are left out."""
    cache = Cache(kinds.FILE_HASHES.path(vault.root))
    settled = time.time_ns() - _SETTLED_NS
    found = {path: cache.find(path, str(signature)) for path, signature in signatures.items()}

    def read(path: str) -> str:
        try:
            return hash_of(reading.read(vault, path))
        except OSError:
            return ""

    for path, hashed in pool.each(read, [path for path in found if not found[path]]):
        found[path] = hashed
        if hashed and signatures[path].mtime_ns < settled:
            cache.put(path, str(signatures[path]), hashed)
    cache.save()
    return {path: hashed for path, hashed in found.items() if hashed}
