"""Calls of a running server of release 0.1.0 whose arguments have changed. See `base.child`."""

from radar_hooks.core.settings import config
from radar_hooks.index.records import SearchResult
from radar_hooks.knowledge.catalog import index


def search(root: str, query: str, options: index.SearchOptions) -> SearchResult:
    return index.search(root, query, options, config.load()["model"])
