"""What one run of the desk keeps between requests."""

from dataclasses import dataclass, field

from radar_hooks.core.errors import BadConfig
from radar_hooks.core.texts import at_desk
from radar_hooks.faces.desk.access import Keys
from radar_hooks.faces.desk.messages import Messages
from radar_hooks.faces.desk.refresher import Refresher
from radar_hooks.vault.context import Context


@dataclass
class Desk:
    context: Context  # with the settings as last read
    keys: Keys
    refresher: Refresher
    vault_language: str = "en"  # as last seen
    messages: Messages = field(default_factory=Messages)
    counts: dict[str, int] = field(default_factory=dict)  # what waits, by the page's address

    def reload_config(self) -> None:
        """Take up changed settings, but no other vault: open forms and Undo belong to this one."""
        fresh = Context.load()
        if fresh.root != self.context.root:
            raise BadConfig(
                at_desk.OTHER_VAULT.instead_of(
                    f"this machine now uses the vault {fresh.root}", root=fresh.root
                ),
                at_desk.RESTART.instead_of("End the desk with Ctrl-C, and start it again."),
            )
        self.context = self.context.but(config=fresh.config)
