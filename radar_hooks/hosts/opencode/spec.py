from radar_hooks.hosts.opencode import checks, client, permissions
from radar_hooks.hosts.opencode.settings import OpenCodeSpec, PluginLayout

SPEC = OpenCodeSpec(
    name="opencode",
    title="OpenCode",
    program="opencode",
    tried_version="1.19.5",
    layout=PluginLayout(),
    folder_name=".config/opencode",
    folder_variable="XDG_CONFIG_HOME",
    hooks_file_name="plugins/radar-hooks.js",
    mcp_file_name="opencode.json",
    headless=("run",),
    headless_variables=permissions.headless_variables,
    checks=checks.check_settings,
    client=client.SETUP,
    grants=permissions.grants,
)
