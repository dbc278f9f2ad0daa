from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts.gemini import checks, client, permissions
from radar_hooks.hosts.past import children
from radar_hooks.hosts.settings.grouped_layout import GroupedLayout
from radar_hooks.hosts.spec import HostSpec


def _transcripts(folder: Path) -> Iterator[Path]:
    for project in children(folder / "tmp"):
        chats = children(project / "chats")
        yield from (path for path in chats if path.suffix in (".jsonl", ".json"))


SPEC = HostSpec(
    name="gemini",
    title="Gemini CLI",
    program="gemini",
    tried_version="0.72.0",
    layout=GroupedLayout(timeout_units_per_second=1000, allows_comments=True),
    folder_name=".gemini",
    folder_variable="GEMINI_CLI_HOME",
    variable_names_parent=True,
    hooks_file_name="settings.json",
    mcp_file_name="settings.json",
    headless=("--skip-trust", "--allowed-tools", "mcp_{server}_*"),
    checks=checks.check_settings,
    client=client.SETUP,
    grants=permissions.grants,
    transcripts=_transcripts,
)
