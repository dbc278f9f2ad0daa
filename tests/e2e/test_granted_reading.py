"""With nothing but what `install` granted, the real hosts read a note and cannot write one."""

import pytest
from support.clients import Client
from support.machine import write_notes

pytestmark = [pytest.mark.slow, pytest.mark.clients]
NOTES = {"a.md": "# A\nfirst-wombat\n", "b.md": "# B\nsecond-wombat\n"}
ADDITION = {"note": "a.md", "text": "unasked"}


def test_claude_reads_through_a_link_and_with_our_tool(fresh_machine, vault, tmp_path):
    write_notes(vault, NOTES)
    link = tmp_path / "link ä"
    link.symlink_to(vault)
    claude = Client(fresh_machine, "claude")
    # Otherwise a busy machine gets the first call before the server has connected.
    claude.env |= {"MCP_CONNECTION_NONBLOCKING": "0", "MCP_CONNECT_TIMEOUT_MS": "60000"}
    fresh_machine.install(link, "--host", "claude")
    script = [
        ["Read", {"file_path": str(link / "a.md")}],
        ["mcp__radar__read", {"note": "b.md"}],
        ["mcp__radar__append", ADDITION],
        "done",
    ]
    last = claude.requests("go", script, headless=["-p", "--permission-mode", "default"])[-1]
    assert "first-wombat" in last
    assert "second-wombat" in last
    assert "where-was-i" in last
    assert (vault / "a.md").read_text() == NOTES["a.md"]


def test_gemini_reads_with_our_tool(fresh_machine, vault):
    write_notes(vault, NOTES)
    gemini = Client(fresh_machine, "gemini")
    fresh_machine.install(vault, "--host", "gemini")
    script = [["mcp_radar_read", {"note": "b.md"}], ["mcp_radar_append", ADDITION], "done"]
    last = gemini.requests("go", script, headless=["--skip-trust"])[-1]
    assert "second-wombat" in last
    assert "where-was-i" in last
    assert (vault / "a.md").read_text() == NOTES["a.md"]
