"""Our marks: HTML comments that editors do not show, and that tell our lines from users' text.

Hooks use this module, so it imports nothing.
"""

START = "<!-- radar:"
_ESCAPED_START = "&lt;!-- radar:"

ENTRY = "entry"
CORRECTED = "corrected"
SUPERSEDED = "superseded"
# It follows the mark of an entry or a notice that ends with its section, not with the note.
IN_SECTION = f"{START}section -->"

# Regular expressions. The first finds any mark, and the second one that this release could write.
ANY_PATTERN = START + r"\w[^<>\r\n]{0,1000}-->"
WRITTEN_PATTERN = START + r"[\w ]+ -->"


def start_of(kind: str) -> str:
    return f"{START}{kind}"


def mark(kind: str, id: str) -> str:
    return f"{START}{kind} {id} -->"


def is_notice_line(line: str) -> bool:
    """Say whether the line opens the callout of a corrected or superseded note."""
    return line.startswith("> [!") and START in line


def is_byline(line: str) -> bool:
    """Say whether a stripped line only tells who wrote an entry or a notice."""
    return START in line and line.endswith("-->") and line.startswith(("**", "> [!"))


def has_other_comments(text: str) -> bool:
    """Say whether the text may hold a comment that is not one of our marks."""
    return "%%" in text or text.count("<!--") > text.count(START)


def escape(text: str) -> str:
    """Keep users' text from passing for one of our marks."""
    return text.replace(START, _ESCAPED_START)


def unescape_known(text: str, note_text: str) -> str:
    """Undo `escape` for those marks that the note already holds."""
    import re

    for known in re.findall(WRITTEN_PATTERN, note_text):
        text = text.replace(escape(known), known)
    return text
