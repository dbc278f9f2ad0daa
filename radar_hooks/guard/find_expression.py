"""The files that `find`, `grep -l` or `ls` hand to another command. All are put as an expression of `find`."""

from __future__ import annotations

import os

_NAMES = ("-name", "-iname")
_PATHS = ("-path", "-ipath", "-wholename")
_AGES = ("-mtime", "-mmin", "-ctime", "-cmin", "-atime", "-amin", "-newer", "-newermt")
_BARE = (
    "-empty",
    "-prune",
    "-depth",
    "-xdev",
    "-mount",
    "-print",
    "-print0",
    "-ls",
    "-a",
    "-and",
    "-follow",
)
_BARE_UNKNOWN = ("-executable", "-nouser", "-nogroup", "-false")
_GRAMMAR = ("(", ")", "!", "-not", "-o", "-or")
_DEPTHS = ("-maxdepth", "-mindepth")
CHANGE = "-change"  # stands where the expression changes the file at hand
_KNOWN = {*_NAMES, *_PATHS, *_AGES, *_BARE, *_GRAMMAR, *_DEPTHS, "-type", "-exec", CHANGE}
Term = tuple[str, str]


def terms(args: list[str]) -> list[Term]:
    """Each test with its value."""
    found, rest = [], iter(args)
    for arg in rest:
        found.append(
            (arg, "" if arg in (*_BARE, *_BARE_UNKNOWN, *_GRAMMAR, CHANGE) else next(rest, ""))
        )
    return found


class Selection:
    def __init__(
        self, roots: list[tuple[str, str]], tests: list[Term], follow: bool = True
    ) -> None:
        self.roots = roots  # each as an absolute path, and as it was written
        self.tests = tests
        self.follow = follow  # whether a root that is a link is entered
        self.from_above = True  # whether it counts when it starts above the vault
        self.removes = False  # or else edits
        self.whole_folders = False  # whether a folder is changed with all that is in it

    @property
    def names_notes(self) -> bool:
        return any(
            test in (*_NAMES, *_PATHS, "-regex", "-iregex")
            and value.lower().endswith((".md", ".markdown"))
            for test, value in self.tests
        )

    @property
    def plain(self) -> bool:
        """A test that we cannot follow may well spare the notes, unless they are asked for by name."""
        return self.names_notes or all(test in _KNOWN for test, _ in self.tests)

    def judge(self, path: str, shown: str, depth: int) -> tuple[bool, bool]:
        """Whether this file or folder is changed, and whether the search goes on below it."""
        limits = {
            test: int(value) for test, value in self.tests if test in _DEPTHS and value.isdecimal()
        }
        reached = self._reached(path, shown) if depth >= limits.get("-mindepth", 0) else set()
        return CHANGE in reached, "-prune" not in reached and depth < limits.get(
            "-maxdepth", depth + 1
        )

    def _reached(self, path: str, shown: str) -> set[str]:
        """The terms that `find` gets to. It skips the rest of a branch that failed, and those after one that held."""
        reached = set()
        outer: list[tuple[bool, bool, bool, bool]] = []
        live, held, holds, negated = True, False, True, False
        for test, value in self.tests:
            active = live and holds and not held
            if test in ("!", "-not"):
                negated = not negated
            elif test in ("-o", "-or"):
                held, holds = held or holds, True
            elif test == "(":
                outer.append((live, held, holds, negated))
                live, held, holds, negated = active, False, True, False
            elif test == ")" and outer:
                result = held or holds
                live, held, holds, negated = outer.pop()
                holds, negated = holds and result != negated, False
            else:
                if active:
                    reached.add(test)
                    holds = _passes(test, value, path, shown) != negated
                negated = False
        return reached


def _passes(test: str, value: str, path: str, shown: str) -> bool:
    if test in _NAMES or test in _PATHS:
        from fnmatch import fnmatchcase

        name = os.path.basename(shown.rstrip("/")) if test in _NAMES else shown
        return (
            fnmatchcase(name.lower(), value.lower())
            if test.startswith("-i")
            else fnmatchcase(name, value)
        )
    if test == "-type":
        return ("l" if os.path.islink(path) else "d" if os.path.isdir(path) else "f") in value
    if test == "-empty":
        try:
            return not (os.listdir(path) if os.path.isdir(path) else os.path.getsize(path))
        except OSError:
            return False
    return True
