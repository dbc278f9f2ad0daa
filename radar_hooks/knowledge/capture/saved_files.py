"""Which files of a folder are saved articles."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from radar_hooks.core.errors import Refused, cause
from radar_hooks.knowledge.capture.article import MARKDOWN_SUFFIXES, PAGE_SUFFIXES
from radar_hooks.knowledge.capture.memories import Problem

MAX_ARTICLES = 1000
MAX_OTHER_FILES = 20_000
_SUFFIXES = (*PAGE_SUFFIXES, *MARKDOWN_SUFFIXES, ".mhtml", ".mht", ".txt")
# A browser keeps the pictures and frames of Page.html in such a folder.
_PARTS_OF_PAGE = re.compile(r"(.+)(?:_files|-Dateien|\.fld)")


@dataclass
class Listing:
    articles: list[Path] = field(default_factory=list)
    other: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def listing(folder: Path) -> Listing:
    """Look into all subfolders but hidden and linked ones."""
    found = Listing()

    def unreadable(error: OSError) -> None:
        found.problems.append({"origin": error.filename, "cause": cause(error)})

    for parent, folders, files in os.walk(folder, onerror=unreadable):
        pages = {Path(name).stem for name in files if name.lower().endswith(PAGE_SUFFIXES)}
        folders[:] = sorted(name for name in folders if _is_searched(name, pages))
        for name in sorted(files):
            if name.startswith("."):
                continue
            path = Path(parent, name)
            if name.lower().endswith(_SUFFIXES) and os.path.isfile(path):
                found.articles.append(path)
            else:
                found.other.append(path)
        if len(found.articles) > MAX_ARTICLES or len(found.other) > MAX_OTHER_FILES:
            raise Refused(
                f"{folder} holds more than {MAX_ARTICLES:,} articles "
                f"or {MAX_OTHER_FILES:,} other files",
                "Nothing was captured. Capture it in smaller folders.",
            )
    return found


def _is_searched(name: str, pages: set[str]) -> bool:
    parts = _PARTS_OF_PAGE.fullmatch(name)
    return not name.startswith(".") and not (parts and parts[1] in pages)
