"""Quicker imports for hooks. A cold prompt needs over a hundred of our modules.

Python takes longer to find, lock and open a small module than to run it. So we keep their code in
one file beside Python's own, and answer `import` from that. A module that has changed since is
imported as usual, and the file is then written anew. Every hook starts here, so this module is in
no sub-package, and imports only what the interpreter has built in.
"""

import _imp
import _thread
import builtins
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
    from typing import Any

    # By module name: the source file, its size and time of change, and the marshalled code.
    Entries = dict[str, tuple[str, tuple[int, int], bytes]]
else:
    ModuleType = type(sys)

_CHECKSUM_BYTES = 8
_FOLDER = os.path.dirname(__file__)
_import_as_usual = builtins.__import__


def use(name: str) -> "Bundle":
    """Import our modules from the file of that name, until it is closed."""
    in_use = getattr(builtins.__import__, "__self__", None)
    if isinstance(in_use, Bundle):  # a fork has it already
        return in_use
    file = f"{name}.{sys.implementation.cache_tag}.bundle"
    return Bundle(os.path.join(_FOLDER, "__pycache__", file))


class Bundle:
    """It stands in for `__import__`, since a finder would leave most of the cost in place."""

    def __init__(self, path: str, package: str = "radar_hooks") -> None:
        self._path = path
        self._package = package
        self._entries = _read(path)
        self._not_missed = set(sys.modules)
        self._lock = _thread.RLock()  # no other thread may see half a module
        builtins.__import__ = self._import

    def _import(
        self,
        name: str,
        globals: "Any" = None,
        locals: "Any" = None,
        fromlist: "Sequence[str] | None" = (),
        level: int = 0,
    ) -> ModuleType:
        if level or not name.startswith(self._package):
            return _import_as_usual(name, globals, locals, fromlist, level)
        with self._lock:
            self._load(name)
            for part in fromlist or ():
                self._load(f"{name}.{part}")
            return _import_as_usual(name, globals, locals, fromlist)

    def _load(self, name: str) -> None:
        """Run the module if we have it as it is now."""
        if name in sys.modules or name not in self._entries:
            return
        package, _, own_name = name.rpartition(".")
        if package and package not in sys.modules:
            self._import(package)
        source, stamp, code = self._entries[name]
        if name in sys.modules or stamp != _stamp(source):  # its package may have imported it
            return
        self._not_missed.add(name)
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = source
        if source.endswith("__init__.py"):
            module.__path__ = [os.path.dirname(source)]
        try:
            exec(marshal.loads(code), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        if package:
            setattr(sys.modules[package], own_name, module)

    def close(self) -> None:
        """Give `import` back, and add the modules that had to be imported as usual."""
        builtins.__import__ = _import_as_usual
        new = sys.modules.keys() - self._not_missed
        missed = [name for name in new if name.startswith(self._package)]
        if not missed or not os.access(os.path.dirname(self._path), os.W_OK):
            return
        try:
            for name in missed:
                self._add(name)
            _write(self._path, self._entries)
        except (OSError, ImportError):
            pass  # the next hook is only slower

    def _add(self, name: str) -> None:
        module = sys.modules.get(name)
        if module is None or module.__file__ is None:
            return
        stamp = _stamp(module.__file__)  # first, so that a change in between makes the entry stale
        code = module.__loader__.get_code(name)  # type: ignore[union-attr]
        if stamp:
            self._entries[name] = (module.__file__, stamp, marshal.dumps(code))


def _read(path: str) -> "Entries":
    try:
        with open(path, "rb", buffering=0) as file:
            stored = memoryview(file.read())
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


def _write(path: str, entries: "Entries") -> None:
    """No rename is needed: a file that is half written, or by two at once, fails its checksum."""
    data = marshal.dumps((path, entries))
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o644)) as file:
        file.write(data + _checksum(data))


def _checksum(data: bytes | memoryview) -> bytes:
    return _imp.source_hash(0, data)  # that of Python's own cache; zlib would have to be loaded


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
