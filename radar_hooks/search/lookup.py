"""Search for people and tools: the hook's ranking, without its reticence."""

from __future__ import annotations

from radar_hooks.base.fastjson import Json
from radar_hooks.search import hits, prompt, ranking
from radar_hooks.search.query import Query
from radar_hooks.search.store import Index
from radar_hooks.vault.marker import Vault


def search(vault: Vault, asked: str, limit: int = 5) -> Json:
    index = Index(vault.root)
    query = Query(index, prompt.passages(asked), chat=False)
    found: list[Json] = []
    for candidate in ranking.rank(query, limit):
        if len(found) < limit and (hit := hits.describe(vault, query, candidate)):
            found.append(hit)
    return {"hits": found, "searched": index.state["notes"], "vault": vault.root}
