"""Answer the machines that keep a copy of the vault."""

import contextlib
import time
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, ValidationError

from radar_hooks.core.errors import Refused
from radar_hooks.faces.service.backend import HeldVault
from radar_hooks.operations import git_sync
from radar_hooks.operations.local_copy import offer
from radar_hooks.operations.local_copy.manifest import MOST_FILES, PARTS, Batch, Changes
from radar_hooks.operations.local_copy.offer import Offer
from radar_hooks.runtime import spawn

_PULL_SECONDS = 20


class _Question(BaseModel, extra="forbid", strict=True):
    vault_id: str


class _ForChanges(_Question):
    digests: Annotated[list[str], Field(min_length=PARTS, max_length=PARTS)]
    start: Annotated[int, Field(ge=0, lt=PARTS)]
    pull: bool = False


class _ForFiles(_Question):
    paths: Annotated[list[str], Field(max_length=MOST_FILES)]


Question = TypeVar("Question", bound=_Question)


class Copies:
    def __init__(self, vault: HeldVault) -> None:
        self._vault = vault
        self._last: Offer | None = None  # so that a batch of files costs no listing of the vault

    def changes(self, body: bytes) -> Changes:
        asked = _parsed(_ForChanges, body)
        if asked.start == 0 and self._vault.context.is_git_synced:
            self._follow_git(asked.pull)
        # The cause may name this machine's folders or a private file, so it does not travel.
        is_behind = git_sync.is_behind(self._vault.context)
        found = offer.changes(self._take_stock(asked.vault_id), asked.digests, asked.start)
        return {**found, "behind": is_behind}

    def files(self, body: bytes) -> Batch:
        asked = _parsed(_ForFiles, body)
        self._vault.require_drive()
        whole = self._last or self._take_stock(asked.vault_id)
        files = {path: whole["files"][path] for path in asked.paths if path in whole["files"]}
        part = Offer(files=files, unreadable=[], composed=whole["composed"])
        return self._vault.context.look(offer.read, asked.vault_id, asked.paths, part)

    def _follow_git(self, at_once: bool) -> None:
        """Nobody may be working on this machine, and then nothing else would pull."""
        self._vault.require_drive()
        context = self._vault.context
        if at_once:
            git_sync.exchange(context, _PULL_SECONDS)  # this machine's `doctor` names any trouble
        elif git_sync.is_due(context.root, time.time()):
            with contextlib.suppress(OSError):
                spawn.background("git", context.root)

    def _take_stock(self, vault_id: str) -> Offer:
        self._vault.require_drive()
        found = self._vault.context.look(offer.take_stock, vault_id)
        self._last = found
        return found


def _parsed(model: type[Question], body: bytes) -> Question:
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        why = error.errors()[0]["msg"]
        raise Refused(f"cannot use that request: {why}", "Send what `sync` sends.") from error
