"""What recall knows of the conversation around a prompt. The caller reads and stores it."""

from __future__ import annotations

from radar_hooks import hosts
from radar_hooks.hosts import instructions
from radar_hooks.index.language import prompt
from radar_hooks.index.language.once import Once

# Of each end of a message. An answer says there what it found and what it proposes.
_END_CHARS = 750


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
        self.once = Once()  # the vaults share one
        self.folder = ""  # where the agent works
        self.loaded: list[bytes] = []  # the files that its host has given it

    def locate(self, host: str, folder: str) -> None:
        """Say in which client and folder the conversation runs."""
        self.folder = folder
        if folder:
            self.loaded = instructions.loaded(hosts.find(host), folder)

    def context(self) -> str:
        """Return the text of the previous turn that may hold the subject of this one."""
        parts = []
        for message in (self.previous_prompt, self.previous_answer):
            if message and not prompt.is_machine_made(message):
                text = "\n".join([passage for passage, _ in self.once(prompt.passages, message)])
                if len(text) > 2 * _END_CHARS:
                    end = text[-_END_CHARS:].split(maxsplit=1)[-1:]  # not the rest of a link
                    text = "\n".join([text[:_END_CHARS], *end])
                parts.append(text)
        return "\n".join(parts).strip()
