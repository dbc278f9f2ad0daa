"""Copilot CLI stores permissions only for single projects, so we write none."""

from radar_hooks.hosts.settings.grants import THROUGH_OUR_TOOL, Grants, Wish
from radar_hooks.hosts.spec import HostSpec


def grants(host: HostSpec, wish: Wish) -> Grants:
    remark = "It runs tools that only read without asking, whatever is chosen here"
    if wish.level == "write":
        server = host.layout.server_name(host)
        remark = f"It still asks before a write, unless it is started with `--allow-tool {server}`"
    return Grants(reading=THROUGH_OUR_TOOL, remark=remark, can_allow_writes=False)
