from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts.codex import checks, client, permissions
from radar_hooks.hosts.codex.layout import CodexLayout
from radar_hooks.hosts.past import children
from radar_hooks.hosts.spec import HostSpec

# Codex asks before a tool that replaces text, and nobody is there to answer.
_APPROVE_OUR_TOOLS = "mcp_servers.{server}.default_tools_approval_mode=approve"


def _transcripts(folder: Path) -> Iterator[Path]:
    yield from _below(folder / "sessions")
    yield from _below(folder / "archived_sessions")


def _below(folder: Path) -> Iterator[Path]:
    for path in children(folder):
        if path.suffix == ".jsonl":
            yield path
        elif not path.is_symlink():
            yield from _below(path)


SPEC = HostSpec(
    name="codex",
    title="Codex",
    program="codex",
    tried_version="0.177.3",
    layout=CodexLayout(servers_key="mcp_servers"),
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
