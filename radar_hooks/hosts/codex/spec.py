from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts.codex import checks, client, permissions
from radar_hooks.hosts.codex.layout import CodexLayout
from radar_hooks.hosts.past import files_below
from radar_hooks.hosts.settings.servers import Servers
from radar_hooks.hosts.spec import HostSpec

# Codex asks before a tool that replaces text, and nobody is there to answer.
_APPROVE_OUR_TOOLS = "mcp_servers.{server}.default_tools_approval_mode=approve"


def _transcripts(folder: Path) -> Iterator[Path]:
    yield from files_below(folder / "sessions", ".jsonl")
    yield from files_below(folder / "archived_sessions", ".jsonl")


SPEC = HostSpec(
    name="codex",
    title="Codex",
    program="codex",
    tried_version="0.177.3",
    layout=CodexLayout(servers=Servers("mcp_servers")),
    folder_name=".codex",
    folder_variable="CODEX_HOME",
    hooks_file_name="hooks.json",
    mcp_file_name="config.toml",
    headless=("exec", "--skip-git-repo-check", "-c", _APPROVE_OUR_TOOLS, "-"),
    advice=(
        "Codex skips hooks until you trust them: "
        "start `codex`, run /hooks, and trust those of radar-hooks."
    ),
    checks=checks.check_settings,
    client=client.SETUP,
    grants=permissions.grants,
    transcripts=_transcripts,
)
