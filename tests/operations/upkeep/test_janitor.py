import random
import shutil
import time

import pytest
from support.machine import snapshot, write_notes

from radar_hooks.core.actor import Actor
from radar_hooks.operations.upkeep import janitor, janitor_report
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing.writer import Writer


def test_the_janitor_repairs_only_what_is_lossless_and_reports_the_rest(machine, vault):
    clean = {"a.md": b"# A\n\ntext\n", "b.md": "---\r\nk: v\r\n---\r\n## Ü\r\n".encode("utf-16")}
    tripled = {
        "a.md": b"# A\n\n# A\n\n# A\n\ntext\n",
        "b.md": ("---\r\nk: v\r\n---\r\n" + "## Ü\r\n" * 3).encode("utf-16"),
    }
    left = {
        "code.md": "```\n# x\n# x\n```\n",
        "between.md": "## Log\none\n## Log\n[[nowhere]] [[api]] ![[pic.png]]\n",
        "inbox/bad.md": "---\na: b: c\n---\npassword: Xk9mP2qL77\n",
        "a 2.md": "x",
        "board.md": "## Open\n- [ ] x ^a\n- [ ] x ^a\n",
        ".editor.tmp": "not ours",
    }
    write_notes(vault, {**tripled, **left, "dev/.radar-0123456789abcdef-01234567.tmp": "ours"})
    before = snapshot(vault)
    assert machine.json("janitor", "--dry-run")["repaired"] == ["a.md", "b.md"]
    assert snapshot(vault) == before
    result = machine.json("janitor")
    after = snapshot(vault)
    assert {path: after.get(path) for path in before if after.get(path) != before[path]} == {
        **clean,
        "dev/.radar-0123456789abcdef-01234567.tmp": None,
    }
    assert (result["inbox"], result["repaired"]) == (1, ["a.md", "b.md"])
    assert "code.md" in result["no_header"]
    page = after["reports/janitor.md"].decode()
    found = (
        "between.md: Log",
        "between.md:4 nowhere",
        "bad.md:4 (password)",
        "a 2.md may be",
        "2 times",
        "in line 2",
    )
    assert all(part in page for part in found)
    assert "Xk9mP2qL77" not in page
    assert len(result["broken_links"]) == 1
    assert machine.json("janitor")["repaired"] == []
    assert snapshot(vault) == after


def test_the_janitor_leaves_code_and_comments_that_have_no_fence(machine, vault):
    blocks = [
        ("<pre>", "</pre>"),
        ("<SCRIPT type=x>", "</script>"),
        ("<!--", "-->"),
        ("+++", "+++"),
        ("$$", "$$"),
    ]
    blocks += [
        ("%%", "%%"),
        ("{% highlight sh %}", "{% endhighlight %}"),
        ("{{< highlight sh >}}", "{{< /highlight >}}"),
    ]
    kept = {
        f"{number}.md": f"{start}\n# x\n# x\n{end}\n" for number, (start, end) in enumerate(blocks)
    }
    kept["fenced.md"] = "```\n<pre>\n```\nUse `<pre>`.\n"
    write_notes(vault, {path: text + "# A\n# A\n" for path, text in kept.items()})
    machine.run("janitor")
    assert {path: (vault / path).read_text() for path in kept} == {
        path: text + "# A\n" for path, text in kept.items()
    }


def test_a_name_with_a_dot_is_broken_only_if_no_note_or_file_has_it(machine, vault):
    text = "[[Node.js]] [[setup.py]] [[Vue.js]] [a][b]\n\n[b]: <gone (old).md>\n"
    write_notes(vault, {"n.md": text, "t/Node.js.md": "x\n", "t/setup.py": "x\n"})
    rows = machine.json("janitor", "--dry-run")["broken_links"]
    assert [row for row in rows if row.startswith("n.md")] == [
        "n.md:1 Vue.js",
        "n.md:3 gone (old).md",
    ]


@pytest.mark.parametrize("seed", range(3))
def test_the_report_after_random_changes_is_that_of_a_first_run(tmp_path, seed):
    chance = random.Random(seed)
    places = [
        f"{folder}{name}.md" for folder in ("", "inbox/", "a/b/") for name in ("x", "y", "x 2")
    ]
    pieces = ["[[x]]", "[[b/y]]", "[t](y.md)", "## L\nt\n## L", "# A\n# A", "password: Xk9mP2qL77"]
    headers = ["", "---\nk: v\n---\n", "---\na: b: c\n---\n", "---\nstale_after: 2001-01-01\n---\n"]
    vault = write_notes(tmp_path / "vault", {".radar/vault.toml": "format = 1\n"})

    def report(folder):
        writer = Writer(Context.of(folder, Actor("claude", "alpha")), time.time(), "0" * 16)
        return janitor.run(writer, dry_run=True)

    for turn in range(6):
        for _ in range(4):
            path, other = (vault / place for place in chance.sample(places, 2))
            action = chance.choice(["edit", "edit", "delete", "rename"])
            if action == "edit" or not path.exists():
                text = chance.choice(headers) + "\n\n".join(chance.sample(pieces, 3))
                write_notes(vault, {path.relative_to(vault).as_posix(): text})
            elif action == "delete":
                path.unlink()
            else:
                other.parent.mkdir(parents=True, exist_ok=True)
                path.replace(other)
        never_seen = shutil.copytree(vault, tmp_path / f"copy{turn}")
        found = report(vault)
        assert found == report(never_seen)
        assert found != janitor_report.empty()


def test_findings_follow_edits_and_deletions(machine, vault):
    notes = {"x.md": "[[nowhere]]\n", "x 2.md": "## L\none\n## L\n", "y.md": "## M\none\n## M\n"}
    write_notes(vault, notes)
    first = machine.json("janitor", "--dry-run")
    assert first["broken_links"] == ["x.md:1 nowhere"]
    assert first["conflict_copies"] == ["x 2.md may be a copy of x.md"]
    assert first["repeated_headings"] == ["x 2.md: L", "y.md: M"]
    assert machine.json("janitor", "--dry-run") == first
    (vault / "x.md").unlink()
    write_notes(vault, {"x 2.md": "## New\none\n## New\n"})
    second = machine.json("janitor", "--dry-run")
    assert second["broken_links"] == second["conflict_copies"] == []
    assert second["repeated_headings"] == ["x 2.md: New", "y.md: M"]
    write_notes(vault, {"y.md": "---\nk: v\n---\nMended.\n"})
    third = machine.json("janitor", "--dry-run")
    assert third["repeated_headings"] == ["x 2.md: New"]
    assert "y.md" in set(second["no_header"]) - set(third["no_header"])
