"""The addresses under which the desk shows a note and its images."""

from urllib.parse import quote, urlencode

HERE = "here"  # the id of the block that a link points at


def note(path: str, heading: str = "", line: int = 0) -> str:
    """`heading` may also be a block id with its ^. Lines are counted from 1."""
    if heading:
        return f"/note?{_query(path=path, heading=heading)}#{HERE}"
    if line:
        return f"/note?{_query(path=path, line=str(line))}#{HERE}"
    return f"/note?{_query(path=path)}"


def image(note_path: str, name: str) -> str:
    return f"/image?{_query(note=note_path, name=name)}"


def _query(**values: str) -> str:
    return urlencode(values, safe="/", quote_via=quote, errors="replace")
