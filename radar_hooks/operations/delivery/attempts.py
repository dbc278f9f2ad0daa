"""The caller's half of "exactly once": a request keeps its id until its caller has had an answer.

Only a hash of the request's text is kept.
"""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass

import filelock

from radar_hooks.core import folding
from radar_hooks.core.errors import RadarError, Refused
from radar_hooks.core.store import kinds, local
from radar_hooks.operations.delivery import outbox, reply
from radar_hooks.operations.request import Request
from radar_hooks.vault.context import Context
from radar_hooks.vault.names import names


@dataclass(frozen=True)
class _Attempt:
    id: str
    now: float
    via: str | None
    content: str
    notes: list[str]
    subject: list[str]
    machine: str = ""  # a service keeps the attempts of several


@contextlib.contextmanager
def tracked(context: Context, request: Request) -> Iterator[None]:
    """Give the request the id of the unanswered one that it repeats, if there is one."""
    with reply.pending() as pending:
        with contextlib.suppress(OSError):  # a full home folder must not stop a write to the vault
            _begin(context, request, pending.held)
        try:
            yield
        except Refused:
            end(request.id)
            raise
        pending.once_out.append(lambda: end(request.id))
    _end_overtaken(request)


def _begin(context: Context, request: Request, stack: contextlib.ExitStack) -> None:
    for earlier in _unanswered():
        if not _repeats(context, request, earlier):
            continue
        is_ours = _take(earlier.id, stack)
        # Its file is gone if it was answered a moment ago.
        if is_ours and os.path.exists(kinds.ATTEMPT.path(earlier.id)):
            request.id = earlier.id
            request.via = earlier.via
            if request.operation.only_adds:
                request.now = earlier.now
            return
    local.make_parent(kinds.ATTEMPT.path(request.id))
    _take(request.id, stack)


def _take(request_id: str, stack: contextlib.ExitStack) -> bool:
    """An attempt that is still running is another caller's, such as a second session's claim."""
    lock = filelock.FileLock(kinds.ATTEMPT.path(request_id) + ".lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        return False
    stack.callback(local.remove, lock.lock_file)
    stack.callback(lock.release)
    return True


def record(request: Request) -> None:
    """Call this just before the request leaves."""
    attempt = _Attempt(
        request.id,
        request.now,
        request.via,
        _content(request),
        _notes(request),
        _subject(request),
        request.actor.machine,
    )
    with contextlib.suppress(OSError):
        local.write_json(kinds.ATTEMPT.path(request.id), asdict(attempt))


def end(request_id: str) -> None:
    local.remove(kinds.ATTEMPT.path(request_id))


def _end_overtaken(request: Request) -> None:
    """After an unanswered claim and a release, the next claim is meant anew."""
    subject = _subject(request)
    if not subject:
        return
    with contextlib.suppress(OSError):
        for earlier in _unanswered():
            if earlier.subject == subject and earlier.content != _content(request):
                end(earlier.id)


def _unanswered() -> list[_Attempt]:
    """Return the attempts that can still be retried, oldest first."""
    found = []
    for path in kinds.ATTEMPT.files():
        fields = local.read_json(path)
        try:
            attempt = _Attempt(**fields)
            is_recent = time.time() - attempt.now < outbox.RETRY_SECONDS
        except TypeError:
            is_recent = False
        if is_recent:
            found.append(attempt)
    return sorted(found, key=lambda attempt: attempt.now)


def _content(request: Request) -> str:
    """Hash all that is asked for, except the notes, which can be named in several ways."""
    given = {}
    for name, value in request.arguments.items():
        if not value or name in request.operation.notes:
            continue
        if isinstance(value, str):
            value = value.split()
        given[name] = value
    asked = [request.root, request.operation.name, request.actor.is_person, given]
    return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()


def _notes(request: Request) -> list[str]:
    return [request.arguments.get(name, "") for name in request.operation.notes]


def _subject(request: Request) -> list[str]:
    """Name the thing whose state the request sets, such as a card or a header key."""
    state = request.operation.sets
    if state is None:
        return []
    subject = [request.root, state.kind]
    for name in state.named_by:
        value = request.arguments.get(name, "")
        if name in request.operation.notes:
            subject.append(folding.fold(os.path.basename(value)).removesuffix(".md"))
        else:
            subject.append(value.lstrip("^").lower())  # an id may be written as a block link
    return subject


def _repeats(context: Context, request: Request, earlier: _Attempt) -> bool:
    if earlier.content != _content(request) or earlier.machine not in ("", request.actor.machine):
        return False
    notes = _notes(request)
    if notes == earlier.notes:
        return True
    try:
        return context.look(_are_same_notes, earlier.notes, notes)
    except RadarError:
        return False


def _are_same_notes(context: Context, earlier: list[str], later: list[str]) -> bool:
    for before, now in zip(earlier, later, strict=True):
        if before == now:
            continue
        if not before or not now:
            return False
        try:
            path = context.resolve(before)
        except names.NoSuchNote:  # it has been filed elsewhere
            path = context.resolve(os.path.basename(before))
        if path != context.resolve(now):
            return False
    return True
