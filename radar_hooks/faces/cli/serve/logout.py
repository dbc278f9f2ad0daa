import click

from radar_hooks.core import text
from radar_hooks.core.settings import config
from radar_hooks.core.store import kinds, local
from radar_hooks.faces.cli.shared import output
from radar_hooks.operations.delivery import outbox, routing, service_client
from radar_hooks.setup.install import machine


@click.command("logout")
def command() -> None:
    """Write through the folder again. A machine without one loses its copy.

    Example: radar-hooks logout
    """
    values = {**config.stored(), "service": ""}
    root = values.get("vault", "")
    if kinds.is_copy(root):
        values.update(vault="", vault_real="")
    config.save(values)
    local.remove(service_client.token_path())
    routing.forget()
    for copy in kinds.COPY.files():  # an interrupted install may have left one too
        machine.discard_copy(copy, dry_run=False)
    lines = _without_copy(root) if kinds.is_copy(root) else ["Writes go through the folder."]
    output.report({"service": ""}, lines)


def _without_copy(root: str) -> list[str]:
    waiting = len(outbox.waiting(root))
    if waiting:
        output.warn(f"the outbox keeps {text.count(waiting, 'text')} until you log in again.")
    return [
        "Removed the copy of the vault, so this machine recalls nothing now.",
        "Run `radar-hooks login URL` and `install` to get it back, or `uninstall` to be done.",
    ]
