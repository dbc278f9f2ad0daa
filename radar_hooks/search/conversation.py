"""What recall knows of the conversation around a prompt. The caller reads and stores it."""

from __future__ import annotations


class Mention:
    """A line that a conversation was shown.

    `section` and `version` are short and have no white space. They are only ever compared.
    """

    def __init__(self, path: str, section: str, version: str) -> None:
        self.path = path
        self.section = section
        self.version = version


class Conversation:
    """A new one knows nothing. Paths are relative to the vault, as they are in a hit."""

    def __init__(
        self,
        previous_prompt: str = "",
        previous_answer: str = "",
        shown: list[Mention] | None = None,
        opened: set[str] | None = None,
        muted: set[str] | None = None,
    ) -> None:
        self.previous_prompt = previous_prompt
        self.previous_answer = previous_answer
        self.shown = shown or []  # oldest first, since the last compaction
        self.opened = opened or set()
        self.muted = muted or set()
