"""Say a thing once: which notes the agent already has, or is not to get."""

from __future__ import annotations

import os

from radar_hooks.core.store import local
from radar_hooks.index.rank.conversation import Conversation
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.store import Index

# Why a note is left out.
DIGESTED = "digested"
LOADED = "loaded"
MUTED = "muted"
NAMED = "named"
OPENED = "opened"
SHOWN = "shown"

_OUTDONE = 0.8  # a section that was shown is no longer the answer below this share of the best
_NAME_SIGNS = "-_"


class Known:
    """`typed` is the person's own part of the prompt, and `sections` are all that were ranked."""

    def __init__(
        self, conversation: Conversation, typed: str, index: Index, sections: list[Candidate]
    ) -> None:
        self._conversation = conversation
        self._typed = typed.lower().replace("\\", "/")
        self._vault_folder = os.path.basename(index.root).lower()
        self._root = index.root
        self._relations = index.relations
        self._sections = sections

    def reason(self, candidate: Candidate, is_answer: bool = False) -> str:
        """Return why the note is left out, or nothing. Only an answer may repeat a note."""
        path = candidate.path
        if self.is_muted(candidate):
            return MUTED
        if self.is_spent(candidate):
            return DIGESTED
        if self._is_named(path.lower()):
            return NAMED
        if path in self._conversation.opened:
            return OPENED
        if self._is_loaded(candidate):
            return LOADED
        seen = {
            mention.section
            for mention in self._conversation.shown
            if mention.path == path and mention.version == candidate.version
        }
        if seen and not (is_answer and self._outdoes(candidate, seen)):
            return SHOWN
        return ""

    def is_muted(self, candidate: Candidate) -> bool:
        return candidate.path in self._conversation.muted

    def is_spent(self, candidate: Candidate) -> bool:
        """Say whether it is a digested capture of which nothing was kept."""
        return self._relations.get(candidate.path, {}).get("cards") == []

    def _is_loaded(self, candidate: Candidate) -> bool:
        """Go by the content: the vault may hold a copy, or another project's file of that name."""
        size, _ = candidate.shown["file"]
        alike = [content for content in self._conversation.loaded if len(content) == size]
        try:
            return bool(alike) and local.read_bytes(f"{self._root}/{candidate.path}") in alike
        except OSError:
            return False

    def _outdoes(self, candidate: Candidate, seen: set[str]) -> bool:
        for other in self._sections:
            was_seen = other.path == candidate.path and section_of(other) in seen
            if was_seen and other.score >= _OUTDONE * candidate.score:
                return False
        return section_of(candidate) not in seen

    def _is_named(self, path: str) -> bool:
        """Find the note's file name or a wikilink to it, but not a namesake in another folder."""
        folder, _, name = path.rpartition("/")
        stem = name.rpartition(".")[0]
        if stem not in self._typed:
            return False
        for target in (stem, path.rpartition(".")[0]):
            if any(f"[[{target}{end}" in self._typed for end in "]|#"):
                return True
        parent = folder.rpartition("/")[2] or self._vault_folder
        for before in self._typed.split(name)[:-1]:
            if before.endswith("/"):
                if before.endswith((f"{parent}/", "./")):
                    return True
            elif not before or not (before[-1].isalnum() or before[-1] in _NAME_SIGNS):
                return True
        return False


def section_of(candidate: Candidate) -> str:
    return str(candidate.text_hash)
