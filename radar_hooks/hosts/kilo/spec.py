from dataclasses import replace

from radar_hooks.hosts.opencode.settings import PluginLayout, open_settings, settings_files
from radar_hooks.hosts.opencode.spec import SPEC as OPENCODE
from radar_hooks.hosts.settings.settings_file import Change
from radar_hooks.hosts.spec import HostSpec


class KiloLayout(PluginLayout):
    def register(self, host: HostSpec) -> list[Change]:
        """Kilo allows every shell command if it finds settings at its first start.

        It takes them for those of an old user. Ours must not have that effect, so we leave the
        mark that Kilo itself leaves for a new user.
        """
        changes = super().register(host)
        mark = host.folder / ".bash-permission-migrated"
        keys = {key for path in settings_files(host) for key in open_settings(path).values}
        if keys <= {"$schema"} and not mark.exists():
            changes.insert(0, Change(mark, None, b""))
        return changes


SPEC = replace(
    OPENCODE,
    name="kilo",
    title="Kilo",
    program="kilo",
    tried_version="7.7.9",
    layout=KiloLayout(),
    folder_name=".config/kilo",
    mcp_file_name="kilo.json",
)
