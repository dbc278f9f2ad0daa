"""Long notes in pages. Hosts cut a long tool result, and a rewrite from such a read loses text."""

import json
import threading

from radar_hooks.core.errors import Refused
from radar_hooks.vault.markdown import blocks

# Pi and Copilot CLI cut a result at 20 kB, the lowest limit of any host. It has other keys too.
PAGE_BYTES = 16_000
_PIECE = 2_000  # characters of a line that has to be cut
_REMEMBERED = 1_000
_PAGES_NAMED = 20


def split(text: str) -> list[str]:
    """The pages join up to the whole text. Each stays within the limit when written as JSON."""
    pages: list[list[str]] = [[]]
    size = 0
    for line in blocks.split_lines(text):
        for start in range(0, len(line), _PIECE):
            piece = line[start : start + _PIECE]
            cost = len(json.dumps(piece, ensure_ascii=False).encode(errors="replace"))
            if size + cost > PAGE_BYTES:
                pages.append([])
                size = 0
            pages[-1].append(piece)
            size += cost
    return ["".join(page) for page in pages]


class PagesRead:
    """Which pages of which version of a note each machine has been given."""

    def __init__(self) -> None:
        self._pages: dict[tuple[str, str], set[int]] = {}
        self._turn = threading.Lock()

    def add(self, machine: str, sha256: str, page: int) -> None:
        with self._turn:
            self._pages.setdefault((machine, sha256), set()).add(page)
            if len(self._pages) > _REMEMBERED:
                oldest = next(iter(self._pages))
                del self._pages[oldest]

    def require_all(self, machine: str, path: str, sha256: str, pages: int) -> None:
        read = self._pages.get((machine, sha256), set())
        missing = [str(page) for page in range(1, pages + 1) if page not in read]
        if pages > 1 and missing:
            unread = ", ".join(missing[:_PAGES_NAMED])
            raise Refused(
                f"cannot revise {path}: of its {pages} pages you have not read {unread}",
                "Call `read` with each `page` first, or add to the note with `append`.",
            )
