"""One note, read and parsed."""

import re
import unicodedata
from functools import cached_property

from radar_hooks.base.decoding import decode, readable
from radar_hooks.vault import header, markdown

GENERATED_KEY = "radar_report"
_TAG = re.compile(r"(?<!\S)#([\w/-]*[^\W\d][\w/-]*)")


class Note:
    """Raises ValueError for a file that is not text."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        self.text = unicodedata.normalize("NFC", decode(data).text)
        self.header = header.parse(self.text)
        self.lines = self.text.split("\n")
        self.body = self.text[self.header.body_start :]
        self.body_line = len(self.lines) - self.body.count("\n") - 1 if self.body else len(self.lines)

    @cached_property
    def headings(self) -> list[markdown.Heading]:
        return markdown.headings(self.lines, self.body_line)

    @property
    def name(self) -> str:
        return unicodedata.normalize("NFC", readable(self.path)).rpartition("/")[2].rpartition(".")[0]

    @property
    def title(self) -> str:
        first = next((heading.text for heading in self.headings[:1] if heading.level == 1), "")
        return self.header.text("title", "titel") or first or self.name

    @property
    def tags(self) -> list[str]:
        tags = [tag.lstrip("#") for entry in self.header.texts("tags", "tag") for tag in entry.split()]
        for number in markdown.prose(self.lines, self.body_line):
            if "#" in self.lines[number]:
                tags += _TAG.findall(self.lines[number])
        return tags

    @property
    def topics(self) -> list[str]:
        return [topic.strip("[]") for topic in self.header.texts("topics", "topic", "themen", "thema")]

    @property
    def generated(self) -> bool:
        """One of our own report pages."""
        return GENERATED_KEY in self.header.values
