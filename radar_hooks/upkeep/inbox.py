"""For each note in the inbox, the folders where similar notes live. It only suggests."""

import posixpath
from collections import defaultdict
from typing import Any

from radar_hooks.catalog import index as finding
from radar_hooks.search import prompt, ranking
from radar_hooks.search.query import Query
from radar_hooks.search.store import Index
from radar_hooks.upkeep.janitor import in_inbox
from radar_hooks.vault import marker, names

Json = dict[str, Any]


def suggestions(root: str, limit: int = 50) -> Json:
    vault = marker.reach(root)
    signatures = finding.shelf(vault).signatures
    waiting = sorted(
        (path for path in signatures if in_inbox(vault, path)), key=lambda path: signatures[path][1]
    )
    index = Index(root)
    elsewhere = ranking.outside(index, vault.settings["inbox"])
    board = names.fold(
        vault.settings["board"]
    )  # it mentions everything, and is no place to file by
    notes = []
    for path in waiting[:limit]:
        note = names.read_note(vault, path)
        query = Query(index, prompt.passages(f"{note.title}\n{note.body[:3000]}"), chat=False)
        folders = defaultdict(list)
        for candidate in [
            found
            for found in ranking.rank(query, 5, [elsewhere])
            if names.fold(found.path) != board
        ][:8]:
            if len(candidate.matched) > 1 or max(word.rarity for word in candidate.matched) > 0.5:
                folders[posixpath.dirname(candidate.path) or "."].append(candidate)
        best = sorted(
            folders.items(), key=lambda item: -sum(candidate.score**2 for candidate in item[1])
        )[:3]
        notes.append(
            {
                "path": path,
                "folders": [{"folder": f, "like": [c.path for c in like[:3]]} for f, like in best],
            }
        )
    return {"inbox": len(waiting), "notes": notes}
