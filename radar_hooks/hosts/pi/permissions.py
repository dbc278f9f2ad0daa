"""Pi asks before no tool call, so there is nothing to allow."""

from radar_hooks.hosts.grants import Grants, Wish
from radar_hooks.hosts.spec import HostSpec


def grants(host: HostSpec, wish: Wish) -> Grants:
    found = Grants(reading="directly, as it may any file")
    if wish.level != "write":
        found.remark = "It never asks before a tool call, so it also runs the writing tools"
    return found
