"""Move the branch and its files forward to a commit that contains it.

Git checks a file and then overwrites it, and would lose a save in between. So we put the vault's
files in place and stage them. Git leaves those alone, does the rest and moves the branch.
"""

import contextlib
import os
import shutil
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from radar_hooks.core.git.clone import Clone, Stopped, failure
from radar_hooks.core.store import local
from radar_hooks.index.fresh.recent_writes import is_reached_directly
from radar_hooks.knowledge.git import changes, replacing, withheld
from radar_hooks.vault.copies import recent
from radar_hooks.vault.copies.rescuing import Rescuer
from radar_hooks.vault.drive import lock
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import uncommitted

# From a file's name, its base and both sides to the merged text, or None after a conflict.
Merge = Callable[[str, bytes, bytes, bytes], bytes | None]

_NO_FILE = "000000"
_PLAIN = "100644"
_EXECUTABLE = "100755"
_ATTEMPTS = 4
_MERGED_DRAFTS = "radar-drafts"  # a folder in `.git`
_AGAIN = "Run `radar-hooks sync` again."


class _File(NamedTuple):
    """A line of `git diff-tree`."""

    old_mode: str
    mode: str
    old_blob: str
    blob: str
    name: str  # from the repository's top


class _Plan(NamedTuple):
    found: bytes | None  # what the working file holds
    wanted: bytes | None
    is_draft: bool = False


def finish_earlier(vault: Vault, clone: Clone, branch: str, merge: Merge) -> int:
    """Until a pull that was broken off is finished, its files look like the person's edits."""
    target = clone.commit_of(_under_way(branch))
    if not target:
        return 0
    if clone.contains(target, branch):
        return Pull(vault, clone, branch, target, merge).run(is_resumed=True)
    _end(clone, branch)  # the person has committed since
    return 0


def _end(clone: Clone, branch: str) -> None:
    shutil.rmtree(Path(clone.folder, _MERGED_DRAFTS), ignore_errors=True)
    clone.run("update-ref", "-d", _under_way(branch))


def _under_way(branch: str) -> str:
    return branch.replace("refs/", changes.PULLING, 1)


class Pull:
    def __init__(self, vault: Vault, clone: Clone, branch: str, target: str, merge: Merge) -> None:
        self._vault = vault
        self._clone = clone
        self._branch = branch
        self._start = clone.commit_of(branch)
        self._target = target
        self._merge = merge
        fields = clone.names("diff-tree", "-r", self._start, target)
        self._files = []
        for entry, name in zip(fields[::2], fields[1::2], strict=True):
            old_mode, mode, old_blob, blob, _ = entry.removeprefix(":").split()
            self._files.append(_File(old_mode, mode, old_blob, blob, name))

    def run(self, is_resumed: bool = False) -> int:
        """Return how many files came, changed or left. None does if one has to wait."""
        clone = self._clone
        paths = [self._path(file) for file in self._files if file.name.startswith(clone.prefix)]
        with contextlib.ExitStack() as stack:
            if self._vault.viewer.is_read_only:  # we write nothing there, not even a lock
                self._refuse_in_the_way([], self._files)
            else:
                still_locked = stack.enter_context(lock.hold_all(self._vault, paths))
                if not is_resumed:
                    self._refuse_own_uncommitted(paths)
                self._place_all(stack.enter_context(clone.scratch()), _seldom(still_locked))
            self._require_same_branch()
            options = ("--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore")
            done = clone.attempt("merge", *options, self._target)
        if done.returncode:
            raise failure(done, f"Look into it with `{clone.command('status')}`.")
        _end(clone, self._branch)
        return len(self._files)

    def _path(self, file: _File) -> str:
        return file.name.removeprefix(self._clone.prefix)

    def _require_same_branch(self) -> None:
        clone = self._clone
        if clone.branch() != self._branch or not clone.contains(self._target, self._branch):
            raise Stopped("the branch was changed meanwhile", _AGAIN)

    def _refuse_own_uncommitted(self, paths: list[str]) -> None:
        """A write that came since our commit must be committed on the text that it was made in."""
        steps = uncommitted.waiting(self._vault).values()
        written = {path for step in steps for path in (step.path, step.moved_from)}
        self._wait_for([self._clone.prefix + path for path in paths if path in written])

    def _place_all(self, scratch: str, still_locked: lock.StillLocked) -> None:
        clone = self._clone
        rescuers = {file: Rescuer(self._vault, self._path(file)) for file in self._ours_to_place()}
        if not rescuers:
            self._refuse_in_the_way([], self._files)
            return
        old = [file.name for file in rescuers if file.old_mode != _NO_FILE]
        new = [file.name for file in rescuers if file.mode != _NO_FILE]
        before = _checked_out(clone, self._start, old, scratch, "old")
        after = _checked_out(clone, self._target, new, scratch, "new")
        for rescuer in rescuers.values():
            rescuer.settle()  # only now can we still tell what an editor has undone
        clashing = [file.name for file in rescuers if not self._plan(file, before, after)]
        self._refuse_in_the_way(clashing, [file for file in self._files if file not in rescuers])
        self._require_same_branch()
        clone.run("update-ref", _under_way(self._branch), self._target)
        for file, rescuer in rescuers.items():
            self._place(file, rescuer, before, after, still_locked)
        entries = "".join(f"{file.mode} {file.blob}\t{file.name}\0" for file in rescuers)
        clone.run("update-index", "-z", "--index-info", stdin=os.fsencode(entries))

    def _ours_to_place(self) -> list[_File]:
        """Git keeps what only it can do: links, submodules, a change of case, a sparse checkout."""
        if self._clone.ask("config", "--bool", "core.sparseCheckout") == "true":
            return []
        spellings = Counter(lock.file_key(file.name) for file in self._files)
        alone = [file for file in self._files if spellings[lock.file_key(file.name)] == 1]
        return list(filter(self._is_plain, alone))

    def _is_plain(self, file: _File) -> bool:
        path = self._path(file)
        if not file.name.startswith(self._clone.prefix):
            return False
        if not {file.old_mode, file.mode} <= {_NO_FILE, _PLAIN, _EXECUTABLE}:
            return False
        if not is_reached_directly(self._vault, path):
            return False
        place = Path(self._vault.path(path))
        if place.exists():
            return place.is_file() and os.access(place, os.W_OK)
        return not any(folder.is_file() for folder in place.parents)

    def _refuse_in_the_way(self, clashing: list[str], left_to_git: list[_File]) -> None:
        clone = self._clone
        staged = set(clone.names("diff-index", "--cached", "--name-only", self._start))
        if staged:  # what is staged as it is coming is ours, from an earlier try
            staged &= set(clone.names("diff-index", "--cached", "--name-only", self._target))
        names = [*clashing, *(file.name for file in self._files if file.name in staged)]
        if left_to_git:
            edited = clone.names("diff", "--name-only", "--no-renames", "--diff-filter=d")
            in_the_way = {*edited, *clone.names("ls-files", "--others")}
            names += [file.name for file in left_to_git if file.name in in_the_way]
        self._wait_for(names)

    def _wait_for(self, names: list[str]) -> None:
        if names:
            listed = withheld.listed(self._vault, self._clone, sorted(set(names)))
            raise Stopped(
                f"the pull waits for uncommitted changes in {listed}",
                f"Commit them in {self._clone.top} when you are done, and run `radar-hooks sync`.",
            )

    def _plan(self, file: _File, before: Path, after: Path) -> _Plan | None:
        """Return None if the person's changes do not merge with what is coming."""
        found = recent.content(self._vault.path(self._path(file)))
        old = None if file.old_mode == _NO_FILE else (before / file.name).read_bytes()
        new = None if file.mode == _NO_FILE else (after / file.name).read_bytes()
        if found is None or found in (old, new):  # as in git, a change outlives a deletion
            return _Plan(found, new)
        if not found and old:
            return None  # an editor may be in the middle of saving it
        clone = self._clone
        if clone.run("hash-object", "--stdin", f"--path={file.name}", stdin=found) == file.old_blob:
            return _Plan(found, new)  # only what git converts differs, such as the line ends
        if new is None or (old is None and clone.ask("check-ignore", "--", f"./{file.name}")):
            return None
        unmerged = recent.content(str(self._mark(file)))
        if unmerged and unmerged != recent.fingerprint(found).encode():
            return _Plan(found, found)  # a second merge could double the pulled lines
        merged = self._merge(file.name, old or b"", found, new)
        return None if merged is None else _Plan(found, merged, is_draft=True)

    def _place(
        self,
        file: _File,
        rescuer: Rescuer,
        before: Path,
        after: Path,
        still_locked: lock.StillLocked,
    ) -> None:
        for _ in range(_ATTEMPTS):
            plan = self._plan(file, before, after)
            if not plan:
                break
            if plan.found == plan.wanted or self._replace(file, rescuer, plan, still_locked):
                self._follow_mode(file)
                return
            rescuer.settle()
        self._wait_for([file.name])

    def _mark(self, file: _File) -> Path:
        """It holds the fingerprint that a draft had before an unfinished pull merged into it."""
        return Path(self._clone.folder, _MERGED_DRAFTS, local.key(f"{file.blob} {file.name}"))

    def _replace(
        self, file: _File, rescuer: Rescuer, plan: _Plan, still_locked: lock.StillLocked
    ) -> bool:
        if not (plan.is_draft and plan.found is not None):
            return replacing.replace(rescuer, *plan, still_locked)
        mark = self._mark(file)
        mark.parent.mkdir(exist_ok=True)
        mark.write_text(recent.fingerprint(plan.found))
        try:
            return replacing.replace(rescuer, *plan, still_locked)
        finally:
            if recent.content(self._vault.path(self._path(file))) != plan.wanted:
                mark.unlink()

    def _follow_mode(self, file: _File) -> None:
        is_executable = file.mode == _EXECUTABLE
        if file.mode != _NO_FILE and is_executable != (file.old_mode == _EXECUTABLE):
            place = Path(self._vault.path(self._path(file)))
            mode = place.stat().st_mode & ~0o111
            if is_executable:
                mode |= (mode & 0o444) >> 2  # whoever may read it may run it
            with contextlib.suppress(OSError):  # some drives know no modes
                place.chmod(mode)


def _seldom(still_locked: lock.StillLocked) -> lock.StillLocked:
    """Each look lists every lock. None is taken over within a heartbeat of being renewed."""
    confirmed = 0.0

    def look() -> bool:
        nonlocal confirmed
        if abs(time.time() - confirmed) > lock.HEARTBEAT:  # this clock runs on during a suspend
            if not still_locked():
                return False
            confirmed = time.time()
        return True

    return look


def _checked_out(clone: Clone, commit: str, names: list[str], scratch: str, folder: str) -> Path:
    """Git converts the files as for the working tree, and refuses names that would leave it."""
    apart = clone.apart(scratch, folder)
    clone.run("read-tree", commit, env=apart)
    listed = os.fsencode("".join(f"{name}\0" for name in names))
    clone.run("checkout-index", "-z", "--stdin", stdin=listed, env=apart)
    return Path(scratch, folder)
