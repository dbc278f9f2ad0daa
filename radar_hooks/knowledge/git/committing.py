"""Commit our own writes, and nothing that the person has typed or staged."""

import os
import tempfile
from pathlib import Path

from radar_hooks.core.decoding import decode
from radar_hooks.core.git.clone import Clone
from radar_hooks.core.store import local
from radar_hooks.knowledge.git import changes, withheld
from radar_hooks.knowledge.git.changes import Change
from radar_hooks.vault import marker
from radar_hooks.vault.copies import recent
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import uncommitted
from radar_hooks.vault.writing.uncommitted import Step

Texts = dict[str, bytes | None]  # by path, with None for a file that is gone
_NAMED = 20  # files in a commit's message


def commit(vault: Vault, clone: Clone, branch: str) -> int:
    """Return how many files were committed."""
    head = clone.commit_of(branch)
    steps = uncommitted.waiting(vault)  # first, so that the changes include all of them
    changed = changes.in_vault(clone)
    private = withheld.Withheld(vault, clone)
    texts = _replayed(clone, list(steps.values())) | _records(vault, changed)
    blobs = {}
    staged_by_person = set()
    for path, text in texts.items():
        change = changed.get(path)
        if not change or (text is not None and private.holds_back(path, text)):
            continue
        blob = "" if text is None else _stored(clone, path, text, change)
        if change.staged not in (change.committed, blob):
            staged_by_person.add(path)
        elif blob != change.committed:
            blobs[path] = blob
    if blobs:
        _record(vault, clone, branch, head, blobs, changed)
    for file, step in steps.items():
        if step.path not in staged_by_person:
            local.remove(file)
    return len(blobs)


def _records(vault: Vault, changed: dict[str, Change]) -> Texts:
    texts: Texts = {}
    for path, change in changed.items():
        is_new_marker = path == marker.MARKER and not change.committed
        if is_new_marker or (uncommitted.is_record(path) and not withheld.is_local(path)):
            texts[path] = recent.content(vault.path(path))
    return texts


def _replayed(clone: Clone, steps: list[Step]) -> Texts:
    """Do our writes once more, on the committed text of each file."""
    paths = {path for step in steps for path in (step.path, step.moved_from) if path}
    texts = {path: _committed(clone, path) for path in paths}
    for step in steps:
        if not step.moved_from:
            texts[step.path] = _applied(clone, step, texts[step.path])
        elif texts[step.moved_from] is not None:
            texts[step.path] = texts[step.moved_from]
            texts[step.moved_from] = None
    return texts


def _committed(clone: Clone, path: str) -> bytes | None:
    """Return the text as a checkout would write it."""
    blob = clone.ask("rev-parse", "--verify", "--quiet", f"HEAD:{clone.prefix}{path}")
    if not blob:
        return None
    return clone.data("cat-file", "--filters", f"--path={clone.prefix}{path}", blob)


def _applied(clone: Clone, step: Step, text: bytes | None) -> bytes | None:
    """A write that cannot be told from the person's changes is left for them to commit."""
    if not step.new:
        return None
    if not all(clone.ask("cat-file", "-t", blob) for blob in (step.old, step.new) if blob):
        return text  # git has pruned it after weeks without a sync
    new = clone.data("cat-file", "blob", step.new)
    if not step.old:
        return new if text is None else text
    if text is None:
        return None
    old = clone.data("cat-file", "blob", step.old)
    if text == old:
        return new
    try:
        committed, before, after = decode(text), decode(old), decode(new)
    except ValueError:
        return text
    if committed.text == before.text:
        return new
    # The person's editor may have changed the encoding and the line ends as well.
    if after.text.startswith(before.text):
        added = after.text.removeprefix(before.text)
        if added.strip() in committed.text:
            return text
        return committed.encode_or_utf8(committed.raw + added.replace("\n", committed.newline))
    merged = _merged(clone, committed.text, before.text, after.text)
    return committed.encode_or_utf8(merged.replace("\n", committed.newline)) if merged else text


def _merged(clone: Clone, *versions: str) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("committed", "old", "new")]
        for file, text in zip(files, versions, strict=True):
            file.write_bytes(text.encode())
        done = clone.attempt("merge-file", "--stdout", *map(str, files))
    return None if done.returncode else done.stdout.decode()


def _stored(clone: Clone, path: str, text: bytes, change: Change) -> str:
    if change.committed and b"\r\n" in text:
        raw = clone.data("cat-file", "blob", change.committed)
        if b"\r\n" in raw and raw == _committed(clone, path):
            return clone.store(text)  # `git add` too leaves a file that was committed with CRLF
    return clone.store(text, clone.prefix + path)


def _record(
    vault: Vault,
    clone: Clone,
    branch: str,
    head: str,
    blobs: dict[str, str],
    changed: dict[str, Change],
) -> None:
    """The commit is built in an index of its own, since the person's may hold their work."""
    entries = b""
    for path, blob in blobs.items():
        mode = changed[path].mode if blob else "0"
        entries += os.fsencode(f"{mode} {blob or changed[path].committed}\t{clone.prefix}{path}\0")
    update = ("update-index", "-z", "--index-info")
    with tempfile.TemporaryDirectory() as folder:
        apart = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        clone.run("read-tree", head or "--empty", env=apart)
        clone.run(*update, stdin=entries, env=apart)
        tree = clone.run("write-tree", env=apart)
    machine = vault.viewer.machine
    notes = [path for path in sorted(blobs) if not path.startswith(".")][:_NAMED]
    message = "\n".join([f"Write {'notes' if notes else 'records'} on {machine}", "", *notes])
    made = clone.make_commit(tree, [head] if head else [], message.strip(), machine)
    # In this order, a stop between the two leaves our files staged, and the next run goes on.
    clone.run(*update, stdin=entries)
    clone.run("update-ref", "-m", "radar-hooks: commit", branch, made, head)
