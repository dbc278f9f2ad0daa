"""One note, read and parsed."""

import re
import unicodedata
from functools import cached_property

from radar_hooks.base.decoding import decode, readable
from radar_hooks.markdown import blocks, comments, header

GENERATED_KEY = "radar_report"
_TAG = re.compile(r"(?<!\S)#([\w/-]*[^\W\d][\w/-]*)")


class Note:
    """Raises ValueError for a file that is not text."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        decoded = decode(data)
        self.encoding = decoded.encoding
        self.text = unicodedata.normalize("NFC", decoded.text)
        self.header = header.parse(self.text)
        self.lines = self.text.split("\n")
        self.body = self.text[self.header.body_start :]
        self.body_line = (
            len(self.lines) - self.body.count("\n") - 1 if self.body else len(self.lines)
        )

    @cached_property
    def _comments(self) -> comments.Scan:
        return comments.scan(self.lines, self.body_line)

    @cached_property
    def visible(self) -> list[str]:
        """The lines without their comments. Whatever is shown to a model unasked comes from these."""
        return comments.blank(self.lines[: self.body_line]) + self._comments.lines[self.body_line :]

    @property
    def unclosed_comment(self) -> int:
        """The number of the line from which a comment hides the rest of the note, or 0."""
        if not self._comments.closer:
            return 0
        return self._comments.opened + 1

    @cached_property
    def headings(self) -> list[blocks.Heading]:
        return blocks.headings(self.visible, self.body_line)

    @property
    def name(self) -> str:
        return (
            unicodedata.normalize("NFC", readable(self.path)).rpartition("/")[2].rpartition(".")[0]
        )

    @property
    def title(self) -> str:
        first = next((heading.text for heading in self.headings[:1] if heading.level == 1), "")
        return comments.strip(self.header.text("title", "titel")).strip() or first or self.name

    @property
    def aliases(self) -> list[str]:
        return self._listed("aliases", "alias")

    @property
    def tags(self) -> list[str]:
        tags = [tag.lstrip("#") for entry in self._listed("tags", "tag") for tag in entry.split()]
        for number in blocks.prose(self.visible, self.body_line):
            if "#" in self.visible[number]:
                tags += _TAG.findall(self.visible[number])
        return tags

    @property
    def topics(self) -> list[str]:
        return [topic.strip("[]") for topic in self._listed("topics", "topic", "themen", "thema")]

    def _listed(self, *keys: str) -> list[str]:
        """The header's entries under these keys. A comment may span several of them."""
        entries = comments.blank(self.header.texts(*keys))
        return [entry.strip() for entry in entries if entry.strip()]

    @property
    def generated(self) -> bool:
        """One of our own report pages."""
        return GENERATED_KEY in self.header.values
