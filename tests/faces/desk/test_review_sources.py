"""Changed and lost sources, at the desk and by command."""

import shlex

import pytest
from support.git import commit, git
from support.machine import write_notes

PAGE = "# Hosts\n\n## Proxy\n\nIt is on 80.\n\n## Mail\n\nIt is on 25.\n"


def accept(desk, shown):
    return desk.submit(shown, "/review/decide", choice="accept")


def test_all_sources_are_shown_and_a_later_change_is_not_signed(machine, desk, vault):
    write_notes(vault, {f"s{n}.md": f"Old {n}.\n" for n in range(7)})
    path = machine.add("Sum", "All is well.", *(f"--cite=s{n}.md" for n in range(7)))
    write_notes(vault, {f"s{n}.md": f"---\nport: 8{n}\n---\nOld {n}.\n" for n in range(7)})
    shown = desk.get("/review")
    assert all(f"port: 8{n}" in shown.text for n in range(7))
    write_notes(vault, {"s6.md": "Never seen.\n"})
    refused = accept(desk, shown)
    assert "has changed since it was shown" in refused.text and "Never seen." in refused.text
    assert "verified" not in (vault / path).read_text()
    assert "Nothing to decide" in accept(desk, refused).text


def test_a_note_that_is_stale_through_another_names_it(machine, desk, vault):
    low = machine.add("Zebra", "It is on NFS.", "--cite", "nas-export")
    high = machine.add("Aardvark", "All is well.", "--cite", low)
    machine.run("append", "nas-export", stdin="No more.")
    (item,) = [one for one in machine.json("review")["items"] if one["notes"] == [high]]
    shown = desk.get("/review", item=item["id"])
    assert f"Check this note first: {low}" in shown.text
    assert f"Check {low} first" in accept(desk, shown).text
    assert "verified" not in (vault / high).read_text()


def test_a_deleted_source_is_dropped_and_brought_back(machine, desk, vault):
    write_notes(vault, {"hosts.md": PAGE})
    path = machine.add("Ports", "It is 80.[^hosts]", "--cite", "hosts.md")
    before = (vault / path).read_bytes()
    (vault / "hosts.md").unlink()
    refused = accept(desk, desk.get("/review"))
    assert "drop the lost source" in refused.text
    done = desk.submit(refused, "/review/source", choice="drop")
    assert "Nothing to decide" in done.text and "hosts" not in (vault / path).read_text()
    desk.undo(done)
    assert (vault / path).read_bytes() == before


def test_a_replacement_with_other_text_must_still_be_checked(machine, desk, vault):
    write_notes(vault, {"hosts.md": PAGE, "other.md": "It is on 81.\n"})
    machine.add("Ports", "It is 80.", "--cite", "hosts.md")
    (vault / "hosts.md").unlink()
    shown = desk.submit(desk.get("/review"), "/review/source", choice="replace", to="other")
    assert "The source has changed" in shown.text and "It is on 81." in shown.text
    assert "Nothing to decide" in accept(desk, shown).text


@pytest.mark.parametrize("lines", ["", ":2-3"])
def test_stale_gives_the_command_that_follows_a_moved_file(machine, vault, lines):
    commit(machine.project, {"a.py": "import os\nPORT = 80\nrun()\n"})
    path = machine.add("Ports", "It is 80.", "--cite", f"a.py{lines}")
    git(machine.project, "mv", "a.py", "b c.py")
    command = machine.run("stale").stdout.partition("To follow it: radar-hooks ")[2]
    said = machine.run(*shlex.split(command)).stdout
    assert machine.json("stale")["items"] == [] and "b c.py" in (vault / path).read_text()
    machine.run(*shlex.split(said.split("`")[1])[1:])
    assert machine.json("stale")["items"][0]["change"] == "is gone"


def test_a_source_in_the_authors_own_list_is_dropped(machine, vault):
    write_notes(vault, {"n.md": "---\r\nsources: [gone.md, a book]\r\n---\r\nText.\r\n"})
    machine.run("recite", "n.md", "gone.md", "--drop")
    assert machine.json("stale")["items"] == [] and "a book" in (vault / "n.md").read_text()


@pytest.mark.parametrize("key", ["port", "tags"])
def test_notes_that_differ_only_in_their_headers(machine, desk, vault, key):
    write_notes(vault, {f"{name}.md": f"---\n{key}: {name}\n---\nSame.\n" for name in ("x1", "x2")})
    machine.run("conflict", "x1", "x2", "--reason", "Which?")
    assert "<mark>x2</mark>" in desk.get("/review").html


@pytest.mark.slow
def test_a_renamed_heading_is_followed_with_one_click(machine, page, vault):
    write_notes(vault, {"hosts.md": PAGE})
    path = machine.add("Ports", "It is 80.[^hosts]", "--cite", "hosts.md#Proxy")
    write_notes(vault, {"hosts.md": PAGE.replace("Proxy", "Gateway")})
    page.goto("/review")
    assert page.input_value("[name=to]") == "hosts.md#Gateway"
    with page.expect_navigation():
        page.get_by_role("button", name="Replace the source").click()
    assert "Nothing to decide" in page.inner_text("main")
    assert "[^hosts]: [[hosts#Gateway]]" in (vault / path).read_text()


def test_lines_that_moved_and_changed_are_followed_and_then_shown(machine, desk):
    code = "".join(f"step_{n}()\n" for n in range(20))
    commit(machine.project, {"a.py": f"{code}PORT = 80\nrun()\n"})
    machine.add("Ports", "It is 80.", "--cite", "a.py:21")
    git(machine.project, "mv", "a.py", "b.py")
    commit(machine.project, {"b.py": f"import os\n{code}PORT = 81\nrun()\n"})
    shown = desk.submit(desk.get("/review"), "/review/source", choice="replace")
    assert "b.py#L22-L22" in shown.text and "PORT = 81" in shown.text
    write_notes(machine.project, {"b.py": f"import os\n{code}PORT = 82\nrun()\n"})
    refused = accept(desk, shown)
    assert "has changed since it was shown" in refused.text
    assert "Nothing to decide" in accept(desk, refused).text


def test_the_terminal_shows_a_sources_change_deep_in_its_text(machine, vault):
    text = "".join(f"Line {n}.\n" for n in range(414))
    write_notes(vault, {"long.md": f"{text}Port 80.\n"})
    machine.add("Ports", "It is 80.", "--cite", "long.md")
    write_notes(vault, {"long.md": f"{text}Port 81.\n"})
    assert "Port 81." in machine.as_person("review", keys="a")
    assert machine.json("stale")["items"] == []


@pytest.mark.parametrize("filler", ["x\n" * 2500, "word " * 14_000], ids=["lines", "characters"])
@pytest.mark.parametrize("long_one", ["source", "note"])
def test_a_cut_pane_is_confirmed_only_after_it_is_shown_whole(
    machine, desk, vault, filler, long_one
):
    text = f"{filler}The very end.\n"
    write_notes(vault, {"s.md": "Old.\n"})
    machine.add("Sum", text if long_one == "note" else "All is well.", "--cite", "s.md")
    write_notes(vault, {"s.md": text if long_one == "source" else "New.\n"})
    cut = desk.get("/review")
    assert "The very end." not in cut.text and 'value="accept"' not in cut.html
    (link,) = [link for link in cut.links if "full=1" in link]
    whole = desk.get(link)
    assert "The very end." in whole.text and 'value="accept"' in whole.html
    assert "The very end." in machine.as_person("review", keys="q")
    assert "Nothing to decide" in accept(desk, whole).text


def test_a_source_that_cannot_be_shown_is_not_confirmed(machine, desk, vault):
    commit(machine.project, {"a.py": "PORT = 80\n"})
    path = machine.add("Ports", "It is 80.", "--cite", "a.py")
    write_notes(machine.project, {"a.py": "PORT = 81\n"})
    earlier = desk.get("/review")
    git(machine.project, "rm", "--cached", "a.py")
    before = (vault / path).read_bytes()
    assert "could not be shown" in accept(desk, earlier).text
    assert "could not be shown" in machine.as_person("review", keys="a")
    assert (vault / path).read_bytes() == before
    shown = desk.get("/review")
    assert "PORT = 81" not in shown.text and 'value="accept"' not in shown.html
    command = shown.html.partition("<code>radar-hooks ")[2].partition("</code>")[0]
    machine.as_person(*shlex.split(command))
    assert "Nothing to decide" in desk.get("/review").text
