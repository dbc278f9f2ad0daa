"""No lock reaches another clone. So a claim pulls first and pushes at once, and few collide."""

from radar_hooks.core.errors import Refused
from radar_hooks.operations.request import Request, Result, extended
from radar_hooks.vault.context import Context

_SECONDS = 5  # for the network, before and again after the claim


def _goes_by_git(context: Context, request: Request) -> bool:
    is_claim = request.operation.name == "board_claim"
    return is_claim and context.is_git_synced


def pull_first(context: Context, request: Request) -> None:
    if _goes_by_git(context, request):
        from radar_hooks.operations import git_sync  # slow, and most writes are no claims

        git_sync.exchange(context, _SECONDS)  # the push meets the same trouble, and names it


def push_at_once(context: Context, request: Request, result: Result) -> Result:
    """Refuse a claim that has lost to one that arrived since the pull."""
    if not _goes_by_git(context, request):
        return result
    from radar_hooks.handover.board import overview
    from radar_hooks.operations import git_sync

    problem = git_sync.exchange(context, _SECONDS)
    for card in context.look(overview.cards)["cards"]:
        is_taken = card["claimed_by"] not in (None, result["claimed_by"])
        if card["id"] == result["id"] and (card["done"] or is_taken):
            state = "finished" if card["done"] else f"claimed by {card['claimed_by']}"
            raise Refused(f"double claim: {card['id']} was {state} meanwhile", "Leave it to them.")
    if not problem:
        return result
    warning = f"other machines may not see this claim yet, and may take the card too: {problem}"
    return extended(result, "warnings", [warning])
