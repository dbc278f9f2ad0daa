import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tools import with_tools

from radar_hooks.faces.mcp import paging


@pytest.mark.slow
@pytest.mark.processes
def test_the_tools_write_find_and_report_errors_as_errors(machine, vault):
    async def scenario(call):
        path = (await call("add", title="Wombat", text="It digs.", kind="durable"))["path"]
        await call("append", note="wombat", text="At night.")
        receipt = await call("correct", note=path, reason="It sleeps.")
        (hit,) = (await call("search", query="wombat"))["hits"]
        assert (hit["path"], hit["flags"]) == (path, ["corrected"])
        read = await call("read", note=path)
        assert read["sha256"] == receipt["sha256"]
        assert "At night." in read["text"]
        assert "human:" not in read["text"]
        assert "leaves the vault" in await call.error("read", note="../x.md")
        vault.rename(vault.with_name("away"))
        assert "unreachable" in await call.error("search", query="wombat")
        assert "not written yet" in await call.error("append", note=path, text="Later.")

    with_tools(machine, scenario)


@pytest.mark.slow
@pytest.mark.processes
def test_a_long_note_is_read_in_pages_and_only_revised_once_all_were_read(machine, vault):
    text = "---\ntype: project\n---\n# Plan\n" + 'Ein "Schritt" für später.\n' * 1250
    (vault / "plan.md").write_text(text, encoding="utf-8")

    async def scenario(call):
        first = await call("read", note="plan")
        assert first["pages"] == 3
        rewrite = {"note": "plan", "text": "Shorter.", "expect_sha": first["sha256"]}
        last = await call("read", note="plan", page=3)
        assert "you have not read 2" in await call.error("revise", **rewrite)
        assert (vault / "plan.md").read_text(encoding="utf-8") == text
        assert "no page 4" in await call.error("read", note="plan", page=4)
        middle = await call("read", note="plan", page=2)
        assert first["text"] + middle["text"] + last["text"] == text
        assert (await call("revise", **rewrite))["changed"]

    with_tools(machine, scenario)


@given(st.lists(st.tuples(st.text(max_size=8), st.integers(1, 9000)), max_size=4))
def test_pages_hold_the_whole_text_and_fit_the_hosts_limit(runs):
    text = "".join(piece * times for piece, times in runs)
    pages = paging.split(text)
    assert "".join(pages) == text
    for page in pages:
        assert len(json.dumps(page, ensure_ascii=False).encode()) <= paging.PAGE_BYTES
