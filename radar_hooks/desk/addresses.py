"""Addresses within the desk."""

from urllib.parse import parse_qsl, quote, urlencode, urlsplit, urlunsplit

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
