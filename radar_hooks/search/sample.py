"""A prompt drawn from a real note, which recall must answer with that note."""

from typing import Any

import tantivy

from radar_hooks.search import hits, recall
from radar_hooks.search.signals import Candidate
from radar_hooks.search.store import Index
from radar_hooks.vault import marker

_TRIES = 40


def draw(root: str) -> dict[str, Any]:
    """Empty if there is no note. Some notes say too little to be asked for, so several are tried."""
    vault, index = marker.reach(root), Index(root)
    probe: dict[str, Any] = {}
    for _, address in index.searcher.search(
        tantivy.Query.all_query(), _TRIES, order_by_field="id"
    ).hits:
        section = Candidate(index.searcher.doc(address).to_dict())
        lines = [
            line for line in section.shown["lines"] if section.shown["title"] != line.strip("# ")
        ]
        longest = max(lines[:8], key=len, default="")
        prompt = f"{section.shown['title']}: {' '.join(longest.split()[:25])}".lstrip("-/!<@# ")
        probe = {"path": section.path, "prompt": prompt}
        for hit in recall.Recall(vault, index, prompt, "quiet").hits[:2]:
            if hit["path"] == section.path:
                return {**probe, "line": hits.line_of(hit, 380)}
    return probe
