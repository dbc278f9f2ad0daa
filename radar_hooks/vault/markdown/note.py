"""One note, read and parsed."""

from functools import cached_property

from radar_hooks.core.decoding import decode, readable
from radar_hooks.core.folding import compose
from radar_hooks.vault.markdown import blocks, comments
from radar_hooks.vault.markdown.headers import header, other_headers, tags

GENERATED_KEY = "radar_report"


class Note:
    """Making one raises ValueError if the file is not text."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        decoded = decode(data)
        self.encoding = decoded.encoding
        self.text = compose(decoded.text)
        self.header = header.parse(self.text)
        self.lines = self.text.split("\n")
        self.body = self.text[self.header.body_start :]
        self.body_line = len(self.lines)  # counted from 0
        if self.body:
            self.body_line -= self.body.count("\n") + 1

    @cached_property
    def _any_header(self) -> header.Header:
        """Another tool's header names and tags the note. Otherwise it is part of the body."""
        if self.header.body_start:
            return self.header
        return other_headers.of_note(self.text)

    @cached_property
    def _first_prose_line(self) -> int:
        return len(blocks.split_lines(self.text[: self._any_header.body_start]))

    @cached_property
    def _comments(self) -> comments.Scan:
        return comments.scan(self.lines, self.body_line)

    @cached_property
    def visible(self) -> list[str]:
        """These lines lack their comments. All that a model is shown unasked comes from them."""
        return comments.blank(self.lines[: self.body_line]) + self._comments.lines[self.body_line :]

    @property
    def unclosed_comment(self) -> int:
        """This is the number of the line from which a comment hides the rest, or 0."""
        if not self._comments.closer:
            return 0
        return self._comments.opened + 1

    @cached_property
    def headings(self) -> list[blocks.Heading]:
        if self._first_prose_line != self.body_line:
            return blocks.headings(self.visible, self._first_prose_line)
        return blocks.headings(self.visible, self.body_line, self.fences)

    @cached_property
    def fences(self) -> list[tuple[int, str]]:
        """These are the numbers of the body's lines, each with its fence, or "" for prose."""
        return list(blocks.fences(self.visible, self.body_line))

    @cached_property
    def name(self) -> str:
        file_name = compose(readable(self.path)).rpartition("/")[2]
        return file_name.rpartition(".")[0]

    @cached_property
    def title(self) -> str:
        first_heading = ""
        if self.headings and self.headings[0].level == 1:
            first_heading = self.headings[0].text
        stated = comments.strip(self._any_header.text("title", "titel")).strip()
        return stated or first_heading or self.name

    @property
    def title_line(self) -> int | None:
        """This is the line of a heading that opens the text and only repeats the title."""
        if not self.headings or self.headings[0].text != self.title:
            return None
        number = self.headings[0].line
        above = "".join(self.visible[self.body_line : number])
        if above.strip() or not self.visible[number].startswith("# "):
            return None
        return number

    @property
    def aliases(self) -> list[str]:
        return self._listed("aliases", "alias")

    @cached_property
    def tags(self) -> list[str]:
        listed = [tag.lstrip("#") for entry in self._listed("tags", "tag") for tag in entry.split()]
        return listed + tags.in_text(self.visible, self._first_prose_line)

    @property
    def topics(self) -> list[str]:
        return [topic.strip("[]") for topic in self._listed("topics", "topic", "themen", "thema")]

    def _listed(self, *keys: str) -> list[str]:
        """Return the header's entries under these keys. A comment may span several of them."""
        if not self._any_header.values:
            return []
        entries = comments.blank(self._any_header.texts(*keys))
        return [entry.strip() for entry in entries if entry.strip()]

    @property
    def generated(self) -> bool:
        """Say whether this is one of our own report pages."""
        return GENERATED_KEY in self.header.values
