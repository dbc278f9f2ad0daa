"""Tell whether an index's files are still as we wrote them, and remove what killed runs have left."""

import contextlib
import shutil
import time
import zlib
from pathlib import Path

from radar_hooks.base import local
from radar_hooks.search import store

# Size, time and checksum by file name.
Files = dict[str, list[int]]
_ABANDONED = 600  # seconds; hooks write some files without a lock, so a young one may be in use


def record(folder: str, before: Files) -> Files:
    """Tantivy never changes a segment, so only new files are read."""
    files = {}
    for file in Path(folder, "tantivy").glob("[!.]*"):
        with contextlib.suppress(FileNotFoundError):
            signature = _signature(file)
            known = before.get(file.name, [])
            if known[:2] == signature and file.name != "meta.json":
                files[file.name] = known
            else:
                files[file.name] = [*signature, _checksum(file)]
    return files


def is_untouched(folder: str, files: Files) -> bool:
    """The quick check, by size and time."""
    try:
        return all(
            _signature(Path(folder, "tantivy", name)) == known[:2] for name, known in files.items()
        )
    except OSError:
        return False


def is_intact(root: str) -> bool:
    """The thorough check, which reads every byte."""
    state = store.state(root)
    if not state:
        return False
    folder = store.path(root, state["generation"])
    files = local.read_json(str(Path(folder, "catalogue.json"))).get("files", {})
    try:
        store.Index(root)
        return bool(files) and all(
            _checksum(Path(folder, "tantivy", name)) == files[name][2] for name in files
        )
    except BaseException as error:
        if isinstance(error, OSError) or store.is_damage(error):
            return False
        raise


def _signature(file: Path) -> list[int]:
    stat = file.stat()
    return [stat.st_size, stat.st_mtime_ns]


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def sweep(root: str) -> None:
    """Remove every generation but the current one, and half-written files. The caller holds the write lock."""
    top = Path(store.path(root))
    current = store.state(root).get("generation")
    for entry in top.iterdir():
        if entry.is_dir() and entry.name != current:
            shutil.rmtree(entry, ignore_errors=True)
    for pattern in (
        "state.json.*.tmp",
        "*/catalogue.json.*.tmp",
        "*/relations.json.*.tmp",
        "*/tantivy/.tmp*",
    ):
        for file in top.glob(pattern):
            local.remove(str(file))
    for file in [*top.parent.glob("*.tmp"), *top.rglob("*.tmp")]:
        with contextlib.suppress(OSError):
            if time.time() - file.stat().st_mtime > _ABANDONED:
                file.unlink()
