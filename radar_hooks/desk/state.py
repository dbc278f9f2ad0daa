"""What one run of the desk keeps between requests."""

from dataclasses import dataclass, field

from radar_hooks.base.actor import Actor
from radar_hooks.base.kept_children import KeptChildren
from radar_hooks.base.records import Config
from radar_hooks.desk.access import Keys
from radar_hooks.desk.messages import Messages
from radar_hooks.desk.refresher import Refresher
from radar_hooks.operations.target import Target


@dataclass
class Desk:
    config: Config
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
