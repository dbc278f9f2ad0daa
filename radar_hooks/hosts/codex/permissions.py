"""Codex reads any file and runs read-only tools by itself, so only writing needs an entry."""

from radar_hooks.hosts.settings.grants import Entry, Grants, Wish
from radar_hooks.hosts.spec import HostSpec


def grants(host: HostSpec, wish: Wish) -> Grants:
    found = Grants(reading="directly, as its sandbox allows anyway")
    if wish.level != "write":
        found.remark = "By its own default it also runs the tools that only add text"
        return found
    server = host.layout.server_name(host)
    for tool, purpose in wish.tools().items():
        if purpose == "write":
            entry = Entry(
                form="value",
                path=str(host.mcp_file),
                keys=("mcp_servers", server, "tools", tool, "approval_mode"),
                text="approve",
                purpose=purpose,
            )
            found.entries.append(entry)
    return found
