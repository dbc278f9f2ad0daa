"""What is refused before the vault is even asked."""

from radar_hooks.core.errors import Refused
from radar_hooks.operations.request import Request
from radar_hooks.vault.writing import writer


def screen(request: Request, allow_secret: bool) -> None:
    """Refuse a caller who may not do this, and text that is too long or looks like a secret."""
    operation = request.operation
    if operation.for_people:
        request.actor.require_person(operation.action)
    # The name of a note that exists already adds nothing to the vault.
    new = {name: value for name, value in request.arguments.items() if name not in operation.notes}
    writer.screen(new, allow_secret=True)
    if allow_secret or not operation.refuses_secrets:
        return
    try:
        writer.screen(new, allow_secret=False)
    except Refused as error:
        if operation.takes_text:
            raise
        # The usual advice names an option that this operation's command does not have.
        raise Refused(error.message, "Word it differently.") from error
