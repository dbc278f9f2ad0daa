import os
from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.store import local
from radar_hooks.hosts.past import children, json_lines_in
from radar_hooks.hosts.pi import checks, client, permissions
from radar_hooks.hosts.settings.servers import Servers
from radar_hooks.hosts.settings.shim import ShimLayout
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import text_field


def _transcripts(folder: Path) -> Iterator[Path]:
    for project in dict.fromkeys([*children(folder / "sessions"), *_chosen_folders(folder)]):
        yield from json_lines_in(project)


def _chosen_folders(folder: Path) -> list[Path]:
    """A relative one is another folder for each project, so it cannot be found from here."""
    settings = local.read_json(str(folder / "settings.json"))
    given = [os.environ.get("PI_CODING_AGENT_SESSION_DIR", ""), text_field(settings, "sessionDir")]
    paths = [Path(os.path.expanduser(path)) for path in given]
    return [path for path in paths if path.is_absolute()]


SPEC = HostSpec(
    name="pi",
    title="Pi",
    program="pi",
    program_is_ambiguous=True,
    tried_version="1.10.0",
    layout=ShimLayout(
        own_part=Path(__file__).with_name("extension.js"),
        # With Pi's default exposure, only scripts reach the tools.
        servers=Servers("mcpServers", extra={"exposure": "direct"}),
    ),
    folder_name=".pi/agent",
    folder_variable="PI_CODING_AGENT_DIR",
    hooks_file_name="extensions/radar-hooks.js",
    mcp_file_name="mcp.json",
    # The list also keeps the shell from an agent that nobody watches.
    headless=("-p", "--tools", "mcp__{server}__*"),
    headless_variables=permissions.headless_variables,
    spell_server=lambda name: name.replace("-", "_"),
    checks=checks.check_settings,
    client=client.SETUP,
    grants=permissions.grants,
    transcripts=_transcripts,
)
