import json

from support.machine import write_notes


def test_inbox_suggests_and_moves_nothing(machine, vault):
    path = machine.add("Toner", "Der Drucker braucht einen neuen Treiber.")
    machine.run(
        "board",
        "add",
        "Toner",
        "--finding",
        "Der Drucker braucht Toner",
        "--done-when",
        "Treiber neu",
    )
    (note,) = machine.json("inbox")["notes"]
    assert note["folders"] == [{"folder": "infra", "like": ["infra/drucker.md"]}]
    assert (vault / path).exists()


def test_a_proposal_is_checked_whole_listed_by_pages_and_withdrawn(machine, vault):
    write_notes(vault, {"inbox/a.md": "# A\n", "inbox/b.md": "# B\n"})

    def propose(folders, **options):
        return machine.run("inbox", "--propose", "-", stdin=json.dumps(folders), **options)

    def listed():
        pages = [machine.json("inbox", "-n", "1", "--page", page) for page in "12"]
        return {note["title"]: note["proposed"] for page in pages for note in page["notes"]}

    faulty = {"inbox/a.md": "dev", "inbox/b.md": "/etc/x", "infra/drucker.md": "dev"}
    refusal = propose(faulty, code=None).stderr
    assert "leaves the vault" in refusal and "not in the inbox" in refusal
    assert listed() == {"A": "", "B": ""}
    propose({"inbox/a.md": str(vault / "dev"), "inbox/b.md": "dev/new.md"})
    assert listed() == {"A": "dev", "B": "dev/new.md"}
    propose({"inbox/a.md": ""})
    assert listed() == {"A": "", "B": "dev/new.md"}
    assert (vault / "inbox/a.md").exists() and (vault / "inbox/b.md").exists()
