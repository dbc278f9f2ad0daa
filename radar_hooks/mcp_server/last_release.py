"""Calls of a running server of release 0.1.0 whose arguments have changed. See `base.child`."""

from radar_hooks.base import config
from radar_hooks.catalog import index
from radar_hooks.search.records import SearchResult


def search(root: str, query: str, options: index.SearchOptions) -> SearchResult:
    return index.search(root, query, options, config.load()["model"])
