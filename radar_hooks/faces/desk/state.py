"""What one run of the desk keeps between requests."""

from dataclasses import dataclass, field

from radar_hooks.core.errors import BadConfig, Refused
from radar_hooks.core.texts import at_desk
from radar_hooks.faces.desk.access import Keys
from radar_hooks.faces.desk.messages import Messages
from radar_hooks.faces.desk.refresher import Refresher
from radar_hooks.vault.context import Context


@dataclass
class Desk:
    """One for each vault, so that no message, draft or Undo can reach another."""

    name: str  # of an added vault, as the address has it
    context: Context  # with the settings as last read; its root is empty until the vault is found
    keys: Keys
    refresher: Refresher = field(default_factory=Refresher)
    vault_language: str = "en"  # as last seen
    messages: Messages = field(default_factory=Messages)
    counts: dict[str, int] = field(default_factory=dict)  # what waits, by the page's address

    def reload_config(self) -> None:
        """Take up changed settings, but no other vault: open forms and Undo belong to this one."""
        fresh = Context.load()
        self.context = self.context.but(config=fresh.config)
        root = fresh.root
        if self.name:
            if self.name not in fresh.config["vaults"]:
                raise Refused(
                    at_desk.NO_SUCH_VAULT.instead_of(
                        f"this machine has no vault named {self.name}", name=self.name
                    )
                )
            root = fresh.config["vaults"][self.name]["folder"]
        if self.context.root not in ("", root):
            raise BadConfig(
                at_desk.OTHER_VAULT.instead_of(
                    f"this machine now uses the vault {root}", root=root
                ),
                at_desk.RESTART.instead_of("End the desk with Ctrl-C, and start it again."),
            )
        self.context = self.context.but(root=root)


class Desks:
    def __init__(self, context: Context, keys: Keys) -> None:
        self._first = Desk(context.vault_name, context, keys)
        self._by_name = {self._first.name: self._first}

    def of(self, name: str) -> Desk:
        unbound = Desk(name, self._first.context.but(root=""), self._first.keys)
        return self._by_name.setdefault(name, unbound)
