"""One answer from the hits of all vaults, within the limits that hold for one."""

from __future__ import annotations

from radar_hooks.hooks import across
from radar_hooks.index import recall
from radar_hooks.index.rank import merging, selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.records import Hit
    from radar_hooks.vault.context import Context


def render(recalled: dict[Context, recall.Recall]) -> tuple[str, list[tuple[Context, Hit]]]:
    """Return the text for the model, and the hits in it, each with its vault."""
    best = merging.best({one: found.hits for one, found in recalled.items()}, selection.LINES)
    if not best:
        return "", []
    named = [merging.named(one, hit) for one, hit in best]
    places = across.places([one for one in recalled if one in dict(best)])
    lines, fitted = recall.render(next(iter(recalled)).vault, named, places)
    return lines, [pair for pair, hit in zip(best, named, strict=True) if hit in fitted]
