from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts.copilot import checks, client, permissions, wire
from radar_hooks.hosts.past import children
from radar_hooks.hosts.settings.grouped_layout import GroupedLayout
from radar_hooks.hosts.spec import HostSpec


def _transcripts(folder: Path) -> Iterator[Path]:
    for session in children(folder / wire.SESSIONS):
        if (session / wire.TRANSCRIPT).is_file():
            yield session / wire.TRANSCRIPT


SPEC = HostSpec(
    name="copilot",
    title="Copilot CLI",
    program="copilot",
    program_is_ambiguous=True,  # AWS has one too
    tried_version="1.0.102",
    layout=GroupedLayout(
        our_tools="radar.*",
        allows_comments=True,
        allows_trailing_commas=True,
        needs_empty_tables=True,
    ),
    folder_name=wire.FOLDER_NAME,
    folder_variable=wire.FOLDER_VARIABLE,
    hooks_file_name="hooks/radar.json",
    mcp_file_name="mcp-config.json",
    headless=("--no-ask-user", "--allow-tool={server}"),
    checks=checks.check_settings,
    client=client.SETUP,
    grants=permissions.grants,
    transcripts=_transcripts,
)
