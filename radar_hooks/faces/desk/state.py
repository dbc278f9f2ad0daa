"""What one run of the desk keeps between requests."""

from dataclasses import dataclass, field

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import BadConfig
from radar_hooks.core.settings import config
from radar_hooks.core.settings.records import Config
from radar_hooks.faces.desk.access import Keys
from radar_hooks.faces.desk.messages import Messages
from radar_hooks.faces.desk.refresher import Refresher
from radar_hooks.operations.target import Target
from radar_hooks.runtime.kept_children import KeptChildren


@dataclass
class Desk:
    config: Config  # as last read
    actor: Actor
    keys: Keys
    children: KeptChildren
    refresher: Refresher
    vault_language: str = "en"  # as last seen
    messages: Messages = field(default_factory=Messages)
    counts: dict[str, int] = field(default_factory=dict)  # what waits, by the page's address

    @property
    def target(self) -> Target:
        return Target.from_config(self.config)

    def reload_config(self) -> None:
        """Take up changed settings, but no other vault: open forms and Undo belong to this one."""
        fresh = config.load()
        if fresh["vault"] != self.config["vault"]:
            raise BadConfig(
                f"this machine now uses the vault {fresh['vault']}",
                "End the desk with Ctrl-C, and start it again.",
            )
        self.config = fresh
