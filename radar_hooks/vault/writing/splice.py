"""Change part of a note's text and no other byte. An existing note is never dumped again."""

from collections.abc import Callable

from radar_hooks.core import lazy_re
from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import Refused
from radar_hooks.core.folding import fold
from radar_hooks.core.texts import at_desk
from radar_hooks.vault.markdown import blocks, comments, decoration
from radar_hooks.vault.markdown.headers import header, other_headers
from radar_hooks.vault.names import names

_DEEPEST_LEVEL = 6
_HASHES = lazy_re.compile(r"\s*#{1,6} ")
# From a note's text and its line end to the new text.
Edit = Callable[[str, str], str]


def apply(path: str, data: bytes | None, edit: Edit) -> bytes:
    names.parse_note(path, data)
    decoded = decode(data or b"")
    try:
        raw = edit(decoded.raw, decoded.newline)
        new = decoded.encode(raw)
    except UnicodeEncodeError as error:
        lacking = error.object[error.start]
        fix = "Write the text without it, or save the note as UTF-8."
        raise Refused(
            at_desk.LACKS_CHARACTER.instead_of(
                f"cannot write {path}: it is saved as {decoded.encoding}, which has no {lacking!r}",
                path=path,
                encoding=decoded.encoding,
                character=lacking,
            ),
            fix,
        ) from None
    except Refused as error:
        raise Refused(
            at_desk.ABOUT_FILE.instead_of(
                f"cannot change {path}: {error.message}", path=path, message=error.message
            ),
            error.fix,
        ) from None
    if not _reads_as(new, raw):
        fix = "Save the note as UTF-8, and leave control characters out of the text."
        raise Refused(
            f"cannot write {path}: in {decoded.encoding}, it would not read back as written", fix
        )
    return new


def _reads_as(data: bytes, raw: str) -> bool:
    try:
        return decode(data).raw == raw
    except ValueError:
        return False


def check_takes_keys(raw: str) -> None:
    syntax = other_headers.of_note(raw).syntax
    if syntax is header.Syntax.YAML:
        return
    fix = "Change it in an editor, or turn it into YAML. `append` and `correct` work as it is."
    if syntax is header.Syntax.LOGSEQ:
        fix += " If these are Dataview fields, put two lines of --- above them."
    raise Refused(f"it starts with {syntax.value}, and keys can be set only in a YAML header", fix)


def closed(text: str) -> str:
    """Close an open comment or code fence, which would swallow whatever follows the text."""
    scan = comments.scan(text.split("\n"))
    if scan.closer:
        return f"{text} {scan.closer}"
    fence = blocks.open_fence(scan.lines)
    if fence:
        return f"{text}\n{fence}"
    return text


def _headings(lines: list[str], first: int = 0) -> list[blocks.Heading]:
    """Return the headings outside comments. A line that starts in or with a comment is none."""
    visible = comments.blank(lines, first)
    found = blocks.headings(visible, first)
    return [one for one in found if lines[one.line].lstrip()[0] == visible[one.line].lstrip()[0]]


def _first_body_line(raw: str) -> int:
    return len(blocks.split_lines(raw[: other_headers.parse_any(raw).body_start]))


def insert(lines: list[str], place: int, first: int, newline: str, block: str) -> str:
    """Put a block before the line at `place`, set off by blank lines."""
    before = "".join(lines[:place])
    after = "".join(lines[place:])
    lead = ""
    if before and not before.endswith(("\r", "\n")):
        lead = newline
    scan = comments.scan(lines[:place], first)
    closer = scan.closer or blocks.open_fence(scan.lines, first)
    if closer:
        lead += closer + newline
    if place and (closer or lines[place - 1].strip()):
        lead += newline
    if after and lines[place].strip():
        after = newline + after
    return before + lead + (block + "\n").replace("\n", newline) + after


def at_top(raw: str, newline: str, block: str) -> str:
    lines = blocks.split_lines(raw)
    first = _first_body_line(raw)
    return insert(lines, first, first, newline, closed(block))


def at_end(raw: str, newline: str, lead: str, text: str, heading: str = "") -> str:
    """Add an entry at the end of the note, or of the last section with this heading.

    A heading is added if the note lacks it, or if it could mean several different ones.
    """
    lines = blocks.split_lines(raw)
    first = _first_body_line(raw)
    name = _heading_key(comments.strip(heading))
    place = len(lines)
    if name:
        found = _headings(lines, first)
        section = _section_named(name, found)
        section_name = name
        if section:
            section_name = _heading_key(section.text)
            level = section.level
            place = _end_of_section(lines, found, section)
        else:
            title = heading.strip()
            if not _HASHES.match(title):
                title = f"## {title}"
            level = title.index(" ")
            lead = f"{closed(title)}\n\n{lead}"
        text = _below(_without_heading(text, {name, section_name}), name, section_name, level)
    if not text:
        raise Refused("the text holds nothing but the heading", "Pass the entry on stdin.")
    new = insert(lines, place, first, newline, f"{lead}\n\n{closed(text)}")
    header_end = other_headers.parse_any(raw).body_start
    if other_headers.parse_any(new).body_start > header_end + len(newline):
        raise Refused(
            "the text's --- or +++ would become the end of a header",
            "Mend the note's first lines in an editor.",
        )
    return new


def _section_named(name: str, headings: list[blocks.Heading]) -> blocks.Heading | None:
    keys = [_heading_key(heading.text) for heading in headings]
    fitting = decoration.best(name, keys)
    if len({keys[position] for position in fitting}) != 1:
        return None
    return headings[fitting[-1]]


def _end_of_section(lines: list[str], headings: list[blocks.Heading], own: blocks.Heading) -> int:
    """The blank lines before the next section stay with that section."""
    following = [heading for heading in headings if heading.line > own.line]
    place = blocks.section_end(following, own.level, len(lines))
    while place < len(lines) and not lines[place - 1].strip():
        place -= 1
    return place


def _heading_key(text: str) -> str:
    hashes = _HASHES.match(text)
    if hashes:
        text = text[hashes.end() :]
    return " ".join(fold(text).split())


def _heading_lines(lines: list[str], heading: blocks.Heading) -> slice:
    """An underlined heading takes two lines."""
    if lines[heading.line].lstrip().startswith("#"):
        return slice(heading.line, heading.line + 1)
    return slice(heading.line, heading.line + 2)


def _without_heading(text: str, repeats: set[str]) -> str:
    """Only a repeat at the very start is left out. Further down, it belongs to the entry."""
    lines = text.strip("\n").split("\n")
    for heading in _headings(lines)[:1]:
        has_comment = comments.strip(lines[0]) != lines[0]
        if heading.line == 0 and _heading_key(heading.text) in repeats and not has_comment:
            del lines[_heading_lines(lines, heading)]
    return "\n".join(lines).strip("\n")


def _below(text: str, name: str, section_name: str, level: int) -> str:
    """Push the entry's headings below its section's level, so that they do not end it."""
    lines = text.split("\n")
    found = _headings(lines)
    shift = max([0, *(level + 1 - heading.level for heading in found)])
    for heading in reversed(found):
        span = _heading_lines(lines, heading)
        indent = lines[heading.line].removesuffix(lines[heading.line].lstrip())
        written = heading.text
        if comments.strip(lines[heading.line]) != lines[heading.line]:
            written = lines[heading.line].lstrip("# \t")
        # A heading that fits the name as well as the section's would attract the next entry.
        is_rival = 0 in decoration.best(name, [_heading_key(heading.text), section_name])
        if heading.level + shift > _DEEPEST_LEVEL or is_rival:
            lines[span] = [f"{indent}**{written}**"]
        elif shift:
            lines[span] = [f"{indent}{'#' * (heading.level + shift)} {written}"]
    return "\n".join(lines)


def replace_body(raw: str, newline: str, body: str) -> str:
    """Replace all that follows the header, which the note must have."""
    head = raw[: header.parse(raw).body_start]
    if not head.endswith(("\r", "\n")):
        head += newline
    return head + f"\n{body}\n".replace("\n", newline)
