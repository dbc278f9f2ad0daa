"""Addresses within the desk."""

from urllib.parse import parse_qsl, quote, urlencode, urlsplit, urlunsplit

HERE = "here"  # the id of the block in a note that a link points at
# These belong to one request, and no link carries them on.
_PASSING = ("token", "said")


def url(address: str, /, **changes: object) -> str:
    """Return the address with these parameters set. None or "" takes one out."""
    parts = urlsplit(address)
    pairs = []
    for name, value in parse_qsl(parts.query, errors="surrogateescape"):
        if name not in changes and name not in _PASSING:
            pairs.append((name, value))
    for name, changed in changes.items():
        if changed is not None and changed != "":
            pairs.append((name, str(changed)))
    query = urlencode(pairs, safe="/", quote_via=quote, errors="surrogateescape")
    return urlunsplit(("", "", parts.path, query, parts.fragment))


def own(address: str) -> str:
    """Return an address that a form has named, unless it would lead away from the desk."""
    is_path = address.startswith("/") and not address.startswith("//")
    if is_path and address.isprintable() and "\\" not in address:
        return address
    return "/"


def note(path: str, heading: str = "", line: int = 0) -> str:
    """`heading` may also be a block id with its ^. Lines are counted from 1."""
    if heading:
        return url(f"/note#{HERE}", path=path, heading=heading)
    if line:
        return url(f"/note#{HERE}", path=path, line=line)
    return url("/note", path=path)


def image(note_path: str, name: str) -> str:
    return url("/image", note=note_path, name=name)
