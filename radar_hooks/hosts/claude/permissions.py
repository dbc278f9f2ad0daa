"""Claude Code's `permissions.allow`. Its `additionalDirectories` would also allow writes."""

from radar_hooks.hosts.settings import allow_rules
from radar_hooks.hosts.settings.grants import Grants, Wish
from radar_hooks.hosts.spec import HostSpec

_PLUGIN_SERVER = "plugin_radar-hooks_radar"


def grants(host: HostSpec, wish: Wish) -> Grants:
    return allow_rules.grants(host, wish, _servers(host, wish))


def _servers(host: HostSpec, wish: Wish) -> list[str]:
    if wish.by_plugin:
        return [_PLUGIN_SERVER]
    servers = [host.layout.server_name(host)]
    if host.plugin_root():
        servers.append(_PLUGIN_SERVER)
    return servers
