"""What one run of the desk keeps between requests."""

from dataclasses import dataclass, field

from radar_hooks.base import config
from radar_hooks.base.actor import Actor
from radar_hooks.base.errors import BadConfig
from radar_hooks.base.kept_children import KeptChildren
from radar_hooks.base.records import Config
from radar_hooks.desk.access import Keys
from radar_hooks.desk.messages import Messages
from radar_hooks.desk.refresher import Refresher
from radar_hooks.operations.target import Target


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
