"""Tell whether an index's files are as we wrote them, and remove what killed runs have left."""

import contextlib
import shutil
import zlib
from pathlib import Path

from radar_hooks.core.store import kinds, local
from radar_hooks.index import store

# Size, time and checksum by file name.
Files = dict[str, list[int]]
_BLOCK = 1 << 20
_WRITTEN_UNDER_LOCK = (
    "state.json.*.tmp",
    "*/catalogue.json.*.tmp",
    "*/notes.json.*.tmp",
    "*/relations.json.*.tmp",
    "*/tantivy/.tmp*",
)


def record(folder: str, before: Files) -> Files:
    """Tantivy never changes a segment, so only new files are read."""
    files = {}
    for file in Path(kinds.SECTIONS.inside(folder)).glob("[!.]*"):
        with contextlib.suppress(FileNotFoundError):
            signature = _signature(file)
            known = before.get(file.name, [])
            if known[:2] == signature and file.name != "meta.json":
                files[file.name] = known
            else:
                files[file.name] = [*signature, _checksum(file)]
    return files


def is_untouched(folder: str, files: Files) -> bool:
    """Check quickly, by size and time."""
    try:
        for name, (size, modified, _) in files.items():
            if _signature(Path(kinds.SECTIONS.inside(folder), name)) != [size, modified]:
                return False
    except OSError:
        return False
    return True


def is_intact(root: str) -> bool:
    """Check thoroughly, by reading every byte."""
    state = store.state(root)
    if not state:
        return False
    folder = kinds.CATALOGUE.folder(root, state["generation"])
    files = local.read_json(kinds.CATALOGUE.inside(folder)).get("files", {})
    try:
        store.Index(root)
        for name, (_, _, checksum) in files.items():
            if _checksum(Path(kinds.SECTIONS.inside(folder), name)) != checksum:
                return False
    except BaseException as error:
        if isinstance(error, OSError) or store.is_damage(error):
            return False
        raise
    return bool(files)


def _signature(file: Path) -> list[int]:
    stat = file.stat()
    return [stat.st_size, stat.st_mtime_ns]


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(_BLOCK):
            checksum = zlib.crc32(block, checksum)
    return checksum


def sweep(root: str) -> None:
    """Remove old generations and half-written files. The caller holds the write lock."""
    top = Path(kinds.INDEX_STATE.folder(root))
    current = store.state(root).get("generation")
    for entry in top.iterdir():
        if entry.is_dir() and entry.name != current:
            shutil.rmtree(entry, ignore_errors=True)
    for pattern in _WRITTEN_UNDER_LOCK:
        for file in top.glob(pattern):
            local.remove(str(file))
