"""OpenCode's `permission`. Its `external_directory` would also allow writes to the vault."""

from fnmatch import fnmatchcase

from radar_hooks.hosts.grants import THROUGH_OUR_TOOL, Entry, Grants, Wish
from radar_hooks.hosts.opencode.settings import settings_files, values_of
from radar_hooks.hosts.spec import HostSpec


def grants(host: HostSpec, wish: Wish) -> Grants:
    found = Grants(reading=THROUGH_OUR_TOOL)
    found.remark = f"{host.title} also runs every other MCP tool unless your settings say otherwise"
    path = host.mcp_file
    if not isinstance(values_of(path).get("permission", {}), dict):
        found.overruled.append(f"permission in {path}")  # one word for every tool
        return found
    server = host.layout.server_name(host)
    rules = _restrictions(host)
    for tool, purpose in wish.tools().items():
        name = f"{server}_{tool}"
        # The last rule that matches wins, so ours would beat the person's.
        stricter = [where for pattern, where in rules.items() if fnmatchcase(name, pattern)]
        found.overruled += [where for where in stricter if where not in found.overruled]
        if not stricter:
            keys = ("permission", name)
            entry = Entry(form="value", path=str(path), keys=keys, text="allow", purpose=purpose)
            found.entries.append(entry)
    return found


def _restrictions(host: HostSpec) -> dict[str, str]:
    """Return where each restricting pattern stands. To ask about everything is only a default."""
    found = {}
    for path in settings_files(host):
        values = values_of(path)
        rules = values.get("permission")
        if isinstance(rules, str):
            rules = {"*": rules}
        if isinstance(rules, dict):
            for pattern, action in rules.items():
                if action != "allow" and (pattern, action) != ("*", "ask"):
                    found[pattern] = f"permission.{pattern} in {path}"
        switches = values.get("tools")
        if isinstance(switches, dict):
            for pattern, is_on in switches.items():
                if is_on is False:
                    found[pattern] = f"tools.{pattern} in {path}"
    return found
