from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts.claude import checks, client, permissions
from radar_hooks.hosts.claude.plugin import ClaudePlugin
from radar_hooks.hosts.past import children, json_lines_in
from radar_hooks.hosts.settings.grouped_layout import GroupedLayout
from radar_hooks.hosts.spec import HostSpec


def _transcripts(folder: Path) -> Iterator[Path]:
    for project in children(folder / "projects"):
        yield from json_lines_in(project)


SPEC = HostSpec(
    name="claude",
    title="Claude Code",
    program="claude",
    tried_version="2.1.358",
    layout=GroupedLayout(exec_form=True),
    folder_name=".claude",
    folder_variable="CLAUDE_CONFIG_DIR",
    hooks_file_name="settings.json",
    mcp_file_name=".claude.json",
    mcp_file_beside_folder=True,
    headless=("-p", "--allowedTools", "mcp__{server},mcp__plugin_radar-hooks_radar"),
    checks=checks.check_settings,
    client=client.SETUP,
    grants=permissions.grants,
    plugin=ClaudePlugin(),
    transcripts=_transcripts,
)
