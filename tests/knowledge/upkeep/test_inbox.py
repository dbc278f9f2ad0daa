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
