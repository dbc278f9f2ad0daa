"""Links in a prompt. Their parts match many notes, and say nothing about the subject."""

from __future__ import annotations

from radar_hooks.index.language import analysis
from radar_hooks.index.store import Index

_SCHEMES = ("https://", "http://")
_ENDS = str.maketrans(dict.fromkeys("<>\"'`()[]|", " "))
_PRIVATE_DOMAINS = (".local", ".lan", ".home", ".internal", ".intern", ".box", ".arpa", ".ts.net")
_PUBLIC_SUBDOMAINS = ("www.", "docs.", "gist.", "api.", "raw.", "app.", "en.", "de.")


def without_uncited(index: Index, text: str) -> str:
    for scheme in _SCHEMES:
        first, *rests = text.split(scheme)
        parts = [first]
        for rest in rests:
            address = _address_at_start(rest)
            parts += [_what_counts(index, address), rest.removeprefix(address)]
        text = " ".join(parts)
    return text


def _address_at_start(text: str) -> str:
    if not text[:1].strip():
        return ""
    return text.split(maxsplit=1)[0].translate(_ENDS).partition(" ")[0]


def _what_counts(index: Index, address: str) -> str:
    """Return the address if a note cites it, or else the name of a machine that a note names."""
    page = address.partition("#")[0].rstrip("/" + analysis.PUNCTUATION)
    server, _, path = page.partition("/")
    if path and _is_cited(index, page):
        return page
    host = server.rpartition("@")[2].partition(":")[0].lower()
    if (not path or _is_own_machine(host)) and index.frequency("terms", host):
        return host
    return ""


def _is_cited(index: Index, page: str) -> bool:
    _, identifiers = analysis.split(page)
    return bool(identifiers) and all(index.frequency("terms", name) for name in identifiers)


def _is_own_machine(host: str) -> bool:
    """Many unrelated notes link to github.com, but few to grafana.example.org."""
    if host.startswith(_PUBLIC_SUBDOMAINS) or host in ("localhost", "127.0.0.1"):
        return False
    return host.endswith(_PRIVATE_DOMAINS) or host.count(".") != 1
