"""One list from the hits of several vaults. Their scores cannot be compared, but chances can."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.records import Hit
    from radar_hooks.vault.context import Context


def best(found: dict[Context, list[Hit]], limit: int) -> list[tuple[Context, Hit]]:
    """Keep each vault's own order, which puts a successor before the note that it replaces.

    So a hit counts as much as the best one behind it. Vaults take turns among equals.
    """
    rated = []
    for context, hits in found.items():
        for place, hit in enumerate(hits):
            chance = max([later.get("chance", 0.0) for later in hits[place:]])
            rated.append((-chance, place, context, hit))
    rated.sort(key=lambda row: row[:2])
    return [(context, hit) for _, _, context, hit in rated[:limit]]


def named(context: Context, hit: Hit) -> Hit:
    """Return the hit under the name by which it can be opened."""
    shown: Hit = {**hit, "path": context.full_name(hit["path"])}
    shown.pop("chance", None)
    return shown
