"""Quicker imports for cold hooks. The prompt hook needs fifty of our modules.

Python finds, opens and checks each module's cached code by itself, and that adds up to a seventh
of the hook's time. So we keep their code in one file beside Python's own. A module that has
changed since is imported as usual, and the file is then written anew.
"""

from __future__ import annotations

import marshal
import os
import sys
import zlib

from radar_hooks.core.store import local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType

    # By module name: the source file, its size and time of change, and the marshalled code.
    Entries = dict[str, tuple[str, tuple[int, int], bytes]]
else:
    ModuleSpec = type(__spec__)  # importing importlib would cost what we save

_CHECKSUM_BYTES = 4
_FOLDER = os.path.dirname(__file__)


def use(name: str) -> Bundle:
    """Import our modules from the file of that name from now on."""
    if isinstance(sys.meta_path[0], Bundle):  # a fork has it already
        return sys.meta_path[0]
    file = f"{name}.{sys.implementation.cache_tag}.bundle"
    bundle = Bundle(os.path.join(_FOLDER, "__pycache__", file))
    sys.meta_path.insert(0, bundle)
    return bundle


class Bundle:
    """A finder and loader for `sys.meta_path`."""

    def __init__(self, path: str, package: str = "radar_hooks") -> None:
        self._path = path
        self._prefix = package + "."
        self._entries = _read(path)
        self._missed: list[str] = []

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not name.startswith(self._prefix):
            return None
        entry = self._entries.get(name)
        if entry is None or entry[1] != _stamp(entry[0]):
            self._missed.append(name)
            return None
        source = entry[0]
        spec = ModuleSpec(name, self, origin=source)  # type: ignore[arg-type]
        if source.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(source)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        source, _, code = self._entries[module.__name__]
        module.__file__ = source
        exec(marshal.loads(code), module.__dict__)

    def save(self) -> None:
        """Add the modules that had to be imported as usual. Call it after the answer is sent."""
        if not self._missed or not os.access(os.path.dirname(self._path), os.W_OK):
            return
        try:
            for name in self._missed:
                self._add(name)
            data = marshal.dumps((self._path, self._entries))
            local.write_bytes(self._path, data + _checksum(data), mode=0o644)
        except (OSError, ImportError):
            pass  # the next prompt is only slower

    def _add(self, name: str) -> None:
        module = sys.modules.get(name)
        if module is None or module.__file__ is None:
            return
        stamp = _stamp(module.__file__)  # first, so that a change in between makes the entry stale
        code = module.__loader__.get_code(name)  # type: ignore[union-attr]
        if stamp:
            self._entries[name] = (module.__file__, stamp, marshal.dumps(code))


def _read(path: str) -> Entries:
    try:
        stored = local.read_bytes(path)
    except OSError:
        return {}
    data = stored[:-_CHECKSUM_BYTES]
    if not data or stored[-_CHECKSUM_BYTES:] != _checksum(data):
        return {}
    content: tuple[str, Entries] = marshal.loads(data)
    made_at, entries = content
    if made_at != path:  # the package was copied, and the entries are those of the original
        return {}
    return entries


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)


def _stamp(source: str) -> tuple[int, int] | None:
    try:
        status = os.stat(source)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def import_tantivy() -> None:
    """Tantivy asks for `datetime`, which in Python 3.11 first defines all that C then replaces."""
    if sys.version_info >= (3, 12) or "datetime" in sys.modules:
        return
    try:
        sys.modules["datetime"] = __import__("_datetime")
        __import__("tantivy")
    except ImportError:
        pass  # whoever needs Tantivy imports it the usual way
    finally:
        sys.modules.pop("datetime", None)
