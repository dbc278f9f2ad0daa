"""What is stale, and what rests on a note."""

import contextlib
from typing import Any

from radar_hooks.base import git
from radar_hooks.base.errors import Unreachable
from radar_hooks.catalog import index
from radar_hooks.sources import staleness
from radar_hooks.sources.staleness import Link
from radar_hooks.vault import marker, names
from radar_hooks.vault.note_set import Shelf

Json = dict[str, Any]


def _rows(link: Link, **more: object) -> list[Json]:
    common = {"path": link.path, "source": staleness.name_of(link), **more}
    return [
        {**common, "line": line or 1, "statement": text} for line, text in link.source["statements"]
    ]


def stale_on(shelf: Shelf) -> Json:
    links = sorted(staleness.Comparison(shelf).links, key=lambda link: link.path)
    return {
        "items": [row for link in links if link.change for row in _rows(link, change=link.change)],
        "unchecked": [
            row for link in links if link.unchecked for row in _rows(link, why=link.unchecked)
        ],
    }


def stale(root: str, cwd: str) -> Json:
    if cwd and (top := git.top_of(cwd)):
        with contextlib.suppress(Unreachable):  # what cites it is then listed as unchecked
            git.remember(top)
    return stale_on(index.shelf(marker.reach(root)))


def uses(root: str, note: str) -> Json:
    vault = marker.reach(root)
    resting = staleness.by_target(staleness.Comparison(index.shelf(vault)).links)
    path = names.confined(vault, names.with_suffix(note))
    path = (
        path if path in resting else names.resolve(vault, note)
    )  # a note that is gone can still be cited
    found: list[Json] = []
    level, links, seen = 1, resting[path], set()
    while links := [link for link in links if id(link) not in seen]:
        for link in links:
            found += (
                _rows(link, level=level, stale=bool(link.change)) if id(link) not in seen else []
            )
            seen.add(id(link))
        links = [
            above
            for link in links
            for above in resting[link.path]
            if staleness.rests_on(above, link)
        ]
        level += 1
    return {"path": path, "items": found}
