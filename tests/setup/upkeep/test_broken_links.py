from support.machine import write_notes


def test_a_name_with_a_dot_is_broken_only_if_no_note_or_file_has_it(machine, vault):
    text = "[[Node.js]] [[setup.py]] [[Vue.js]] [a][b]\n\n[b]: <gone (old).md>\n"
    write_notes(vault, {"n.md": text, "t/Node.js.md": "x\n", "t/setup.py": "x\n"})
    rows = machine.json("janitor", "--dry-run")["broken_links"]
    assert [row for row in rows if row.startswith("n.md")] == [
        "n.md:1 Vue.js",
        "n.md:3 gone (old).md",
    ]
