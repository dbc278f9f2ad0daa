"""Search each vault that the caller may use, and say which could not be looked at."""

from radar_hooks.core.errors import RadarError
from radar_hooks.index.rank import merging, selection
from radar_hooks.index.records import SearchResult
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.catalog.index import SearchOptions
from radar_hooks.vault import choice
from radar_hooks.vault.context import Context


def search(context: Context, asked: str, options: SearchOptions) -> SearchResult:
    """Call it from an entry point. The context of an added vault stands for that one alone."""
    if not context.config["vaults"]:
        return context.look(index.search, asked, options)
    found: dict[Context, SearchResult] = {}
    errors: dict[Context, RadarError] = {}
    for one, own in _requests(context, options).items():
        try:
            found[one] = one.look(index.search, asked, own)
        except RadarError as error:
            errors[one] = error
    if not found:
        raise next(iter(errors.values()))
    result = _merged(found, options.get("limit", selection.LINES))
    for one, failure in errors.items():
        result["not_searched"].insert(0, {"path": choice.title(one), "reason": failure.message})
        result["not_searched_count"] += 1
    return result


def _requests(context: Context, options: SearchOptions) -> dict[Context, SearchOptions]:
    """A folder such as `team:infra` is one vault's, while a plain one is looked for in each."""
    vaults = [context] if context.vault_name else choice.usable(context)
    folders = [context.named(path) for path in options.get("paths", ())]
    for named, _ in folders:
        choice.reachable(named)
    for path in options.get("paths", ()) if context.vault_name else ():
        choice.own(context, path)
    requests: dict[Context, SearchOptions] = {}
    for one in vaults:
        own = [path for named, path in folders if named is context or named.root == one.root]
        if own or not folders:
            requests[one] = {**options, "paths": own, "vaults": len(vaults)}
    return requests


def _merged(found: dict[Context, SearchResult], limit: int) -> SearchResult:
    best = merging.best({one: own["hits"] for one, own in found.items()}, limit)
    result = found[best[0][0] if best else next(iter(found))].copy()
    result["vault"] = next(iter(found)).root
    result["vaults"] = [{"name": one.vault_name, "folder": one.root} for one in found]
    result["hits"] = [merging.named(one, hit) for one, hit in best]
    said = " ".join(f"{hit['title']} {hit['snippet']}" for _, hit in best).lower()
    result["typos"] = {
        typed: meant for typed, meant in result["typos"].items() if typed not in said
    }
    result["searched"] = sum(own["searched"] for own in found.values())
    result["not_searched_count"] = sum(own["not_searched_count"] for own in found.values())
    result["not_searched"] = []
    result["ignore"] = []
    spoken: list[str] = []
    for one, own in found.items():
        result["ignore"] += map(one.full_name, own["ignore"])
        for entry in own["not_searched"]:
            path = one.full_name(entry["path"])
            result["not_searched"].append({"path": path, "reason": entry["reason"]})
        if "explain" in own and own["explain"]["gate"]["speaks"]:
            spoken += map(one.full_name, own["explain"]["gate"]["paths"])
            if not result["explain"]["gate"]["speaks"]:
                result["explain"] = own["explain"]
    if spoken:
        result["explain"]["gate"]["paths"] = spoken[: selection.LINES]
    return result
