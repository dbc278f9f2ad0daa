"""Drawings of Obsidian's Excalidraw plugin: Markdown files that are mostly data."""

from radar_hooks.core import lazy_re
from radar_hooks.vault.markdown import comments

_KEY = "excalidraw-plugin:"
_SUFFIX = ".excalidraw.md"
_PART = lazy_re.compile(
    r"##? (Excalidraw Data|Text Elements|Element Links|Embedded [Ff]iles|Drawing)\s*"
)
_TEXT = "Text Elements"
_DATA_FENCES = ("```json", "```compressed-json")
_ELEMENT_ID = lazy_re.compile(r"(^|\s)\^[\w!-]{8,}\s*$")
_BANNER = "Switch to EXCALIDRAW VIEW"


def is_drawing(path: str, lines: list[str]) -> bool:
    if path.lower().endswith(_SUFFIX):
        return True
    if lines[0].strip() != "---":
        return False
    for line in lines[1:]:
        if line.strip() == "---":
            break
        if line.startswith(_KEY):
            return True
    return False


def without_data(lines: list[str], visible: list[str]) -> list[str]:
    """Keep the text elements and the author's own Markdown, each in its line.

    `visible` is `lines` without comments. The plugin may wrap all its parts in a comment, but the
    text elements still show in the drawing.
    """
    kept = []
    texts: dict[int, str] = {}
    part = ""
    for number, line in enumerate(lines):
        heading = _PART.fullmatch(line)
        # The author may have a heading "Drawing" too, above the plugin's parts.
        if heading and (part or heading[1] != "Drawing" or _data_follows(lines, number)):
            part = heading[1]
        elif part == _TEXT and line.strip() != "%%":
            texts[number] = _ELEMENT_ID.sub("", line)
        if part or _BANNER in line or line.startswith(_KEY):
            kept.append("")
        else:
            kept.append(visible[number])
    for number, text in zip(texts, comments.blank(list(texts.values())), strict=True):
        kept[number] = text
    return kept


def _data_follows(lines: list[str], heading: int) -> bool:
    return "".join(lines[heading + 1 : heading + 3]).startswith(_DATA_FENCES)
