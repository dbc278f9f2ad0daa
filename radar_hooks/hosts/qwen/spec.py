import re
from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts.past import children, json_lines_in
from radar_hooks.hosts.qwen import checks, client, folders
from radar_hooks.hosts.settings import allow_rules
from radar_hooks.hosts.settings.grants import Grants, Wish
from radar_hooks.hosts.settings.grouped_layout import GroupedLayout
from radar_hooks.hosts.spec import HostSpec


def _grants(host: HostSpec, wish: Wish) -> Grants:
    return allow_rules.grants(host, wish, [host.layout.server_name(host)], _escape)


def _escape(path: str) -> str:
    """Qwen matches with picomatch, in whose patterns these signs have a meaning."""
    return re.sub(r'[()|+"]', r"[\g<0>]", path)


def _transcripts(folder: Path) -> Iterator[Path]:
    for project in children(folders.runtime(folder) / "projects"):
        yield from json_lines_in(project / "chats")


SPEC = HostSpec(
    name="qwen",
    title="Qwen Code",
    program="qwen",
    layout=GroupedLayout(allows_comments=True, names_powershell=True),
    tried_version="0.24.4",
    folder_name=".qwen",
    folder_variable="QWEN_HOME",
    hooks_file_name="settings.json",
    mcp_file_name="settings.json",
    own_commands=("remember",),
    headless=("--allowed-tools", "mcp__{server}"),
    checks=checks.check_settings,
    client=client.SETUP,
    grants=_grants,
    transcripts=_transcripts,
)
