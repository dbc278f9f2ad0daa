from pathlib import Path

from radar_hooks.hosts.opencode import checks, client, permissions, places
from radar_hooks.hosts.opencode.database import Database
from radar_hooks.hosts.opencode.settings import OpenCodeSpec, PluginLayout


def _transcripts(folder: Path) -> list[Path]:
    """The settings folder has the program's name, which is also that of its data."""
    file = places.database(folder.name)
    try:
        with Database(file) as database:
            return [Path(places.address(file, session)) for session in database.sessions()]
    except (FileNotFoundError, NotADirectoryError):
        return []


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
    transcripts=_transcripts,
)
