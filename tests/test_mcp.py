from support.tools import with_tools


def test_the_tools_write_find_and_report_errors_as_errors(machine, vault):
    async def scenario(call):
        path = (await call("add", title="Wombat", text="It digs.", kind="durable"))["path"]
        await call("append", note="wombat", text="At night.")
        receipt = await call("correct", note=path, reason="It sleeps.")
        (hit,) = (await call("search", query="wombat"))["hits"]
        assert (hit["path"], hit["flags"]) == (path, ["corrected"])
        read = await call("read", note=path)
        assert read["sha256"] == receipt["sha256"] and "At night." in read["text"] and "human:" not in read["text"]
        assert "leaves the vault" in await call.error("read", note="../x.md")
        vault.rename(vault.with_name("away"))
        assert "unreachable" in await call.error("search", query="wombat")
        assert "not written yet" in await call.error("append", note=path, text="Later.")

    with_tools(machine, scenario)
