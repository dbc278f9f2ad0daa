"""Work out which files an expression of `find` gets to. Other lists of files are put as one."""

from __future__ import annotations

import os

CHANGE = "-change"  # stands where the expression changes the file at hand
_NAMES = ("-name", "-iname")
_PATHS = ("-path", "-ipath", "-wholename")
_AGES = ("-mtime", "-mmin", "-ctime", "-cmin", "-atime", "-amin", "-newer", "-newermt")
_KNOWN_WITHOUT_VALUE = {
    "(", ")", "!", "-not", "-o", "-or", "-a", "-and", "-empty", "-prune", "-depth", "-xdev",
    "-mount", "-follow", "-print", "-print0", "-ls", "-exec", CHANGE,
}  # fmt: skip
_WITHOUT_VALUE = {*_KNOWN_WITHOUT_VALUE, "-executable", "-nouser", "-nogroup", "-false"}
_KNOWN = {*_KNOWN_WITHOUT_VALUE, *_NAMES, *_PATHS, *_AGES, "-maxdepth", "-mindepth", "-type"}


class Visit:
    """A file or folder that the search has come to."""

    def __init__(self, path: str, printed: str, depth: int) -> None:
        self.path = path
        self.printed = printed  # the path as `find` would print it
        self.depth = depth

    def child(self, name: str) -> Visit:
        printed = f"{self.printed.rstrip('/')}/{name}"
        return Visit(os.path.join(self.path, name), printed, self.depth + 1)


class Selection:
    def __init__(self, roots: list[tuple[str, str]], expression: list[str]) -> None:
        self.roots = roots  # each as an absolute path, and as it was written
        self.expression = expression
        self.follows_links = False  # whether a root that is a link is entered
        self.counts_from_above = True  # whether it counts when it starts above the vault
        self.removes = False  # or else edits
        self.whole_folders = False  # whether a folder is changed with all that is in it

    def is_plain(self) -> bool:
        """A test that we cannot follow may spare the notes, unless they are asked for by name."""
        terms = self._terms()
        for test, value in terms:
            is_about_names = test in (*_NAMES, *_PATHS, "-regex", "-iregex")
            if is_about_names and value.lower().endswith((".md", ".markdown")):
                return True
        return all(test in _KNOWN for test, _ in terms)

    def judge(self, visit: Visit) -> tuple[bool, bool]:
        """Return whether the file or folder is changed, and whether the search goes on below."""
        terms = self._terms()
        numbers = {test: int(value) for test, value in terms if value.isdecimal()}
        reached: set[str] = set()
        if visit.depth >= numbers.get("-mindepth", 0):
            _evaluate(terms, visit, reached, runs=True)
        at_limit = "-maxdepth" in numbers and visit.depth >= numbers["-maxdepth"]
        return CHANGE in reached, "-prune" not in reached and not at_limit

    def _terms(self) -> list[tuple[str, str]]:
        """Pair each test with its value."""
        terms = []
        words = list(self.expression)
        while words:
            test = words.pop(0)
            value = ""
            if words and test not in _WITHOUT_VALUE:
                value = words.pop(0)
            terms.append((test, value))
        return terms


def _evaluate(terms: list[tuple[str, str]], visit: Visit, reached: set[str], runs: bool) -> bool:
    """Take terms up to a closing bracket, add those that run to `reached`, and return the result.

    `find` skips the rest of a branch that has failed, and all branches after one that has held.
    """
    earlier_branch_held = False
    branch_holds = True
    negated = False
    while terms:
        test, value = terms.pop(0)
        if test == ")":
            break
        if test in ("!", "-not"):
            negated = not negated
            continue
        term_runs = runs and branch_holds and not earlier_branch_held
        if test in ("-o", "-or"):
            earlier_branch_held = earlier_branch_held or branch_holds
            branch_holds = True
        elif test == "(":
            group_holds = _evaluate(terms, visit, reached, term_runs)
            branch_holds = branch_holds and group_holds != negated
        elif term_runs:
            reached.add(test)
            branch_holds = _passes(test, value, visit) != negated
        negated = False
    return earlier_branch_held or branch_holds


def _passes(test: str, value: str, visit: Visit) -> bool:
    if test in _NAMES:
        return _matches(test, os.path.basename(visit.printed.rstrip("/")), value)
    if test in _PATHS:
        return _matches(test, visit.printed, value)
    if test == "-type":
        return _type_letter(visit.path) in value
    if test == "-empty":
        return _is_empty(visit.path)
    return True


def _matches(test: str, name: str, pattern: str) -> bool:
    from fnmatch import fnmatchcase  # only here, since it imports `re`

    if test.startswith("-i"):
        return fnmatchcase(name.lower(), pattern.lower())
    return fnmatchcase(name, pattern)


def _type_letter(path: str) -> str:
    if os.path.islink(path):
        return "l"
    if os.path.isdir(path):
        return "d"
    return "f"


def _is_empty(path: str) -> bool:
    try:
        if os.path.isdir(path):
            return not os.listdir(path)
        return os.path.getsize(path) == 0
    except OSError:
        return False
