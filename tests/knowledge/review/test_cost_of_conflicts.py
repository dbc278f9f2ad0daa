"""A write leaves the flags as a full refresh would, without going through the queue or vault."""

import random

import pytest
from support.machine import write_notes

from radar_hooks.core.store import kinds, local
from radar_hooks.knowledge.catalog import review_items
from radar_hooks.knowledge.catalog.annotator import Annotator

HEADERS = {
    "wombat": "",
    "quokka": "---\nproject: shop\n---\n",
    "numbat": "---\nid: numbat\n---\n",
    "dingo": "---\nwhen: [dingoctl]\n---\n",
    "bilby": "---\nwhen: always\n---\n",
}


@pytest.fixture
def proxies(machine, vault):
    for name, header in HEADERS.items():
        write_notes(vault, {f"{name}.md": f"{header}# {name}\n\n{name} listens on port 8443.\n"})
    machine.json("index")


def contradict(machine, name, port):
    return machine.json("add", name, "--kind", "dated", stdin=f"{name} listens on port {port}.")


def calls(monkeypatch, owner, name):
    made = []
    real = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: made.append(args) or real(*args))
    return made


def stored(machine):
    (folder,) = [path.parent for path in machine.cache.glob("index-*/*/relations.json")]
    relations = local.read_json(kinds.RELATIONS.inside(str(folder)))
    for one in relations.values():
        one.get("conflicts", []).sort()  # those of one second have no order
    decisions = local.read_json(kinds.AWAITING.inside(str(folder)))["decisions"]
    return relations, decisions, local.read_json(kinds.REFERRED.inside(str(folder)))


def test_a_conflict_reads_no_earlier_item_twice_and_relates_only_its_notes(
    machine, proxies, monkeypatch
):
    (first,) = contradict(machine, "wombat", 9443)["conflicts"]
    contradict(machine, "quokka", 9443)
    reads = calls(monkeypatch, review_items, "_read")
    rounds = calls(monkeypatch, Annotator, "relations")
    added = contradict(machine, "numbat", 9443)
    machine.json("append", "wombat.md", stdin="It was restarted.")
    assert reads and first["id"] not in [name for _, name in reads]
    assert not rounds
    assert stored(machine)[0]["numbat.md"] == {"conflicts": [added["path"]]}


@pytest.mark.parametrize("name", ["dingo", "bilby"])
def test_a_conflict_reaches_the_tables_of_triggers_and_rules(machine, vault, proxies, name):
    added = contradict(machine, name, 9443)
    kind = kinds.TRIGGERS if name == "dingo" else kinds.RULES
    (table,) = machine.home.rglob(kind.path(str(vault)).rpartition("/")[2])
    assert added["path"] in table.read_text()


@pytest.mark.parametrize("seed", range(3))
def test_a_full_refresh_finds_nothing_to_add_to_any_write(machine, proxies, seed):
    chance = random.Random(seed)
    paths = {name: f"{name}.md" for name in HEADERS}
    for step in range(16):
        name, other = chance.sample(sorted(paths), 2)
        path = paths[name]
        action = chance.choice(["add", "add", "add", "append", "cite", "set", "move", "conflict"])
        if action == "add":
            contradict(machine, name, 9000 + step)
        elif action == "append":
            machine.json("append", path, stdin=f"Remark {'x' * step}.")
        elif action == "cite":
            machine.json("add", "Card", "--kind", "dated", "--cite", path, stdin=f"A{'h' * step}.")
            machine.json("correct", path, "--reason", f"Not so{'o' * step}.")
        elif action == "set":
            machine.run("set", path, "project", f"shop{step}", code=None)
        elif action == "move":
            paths[name] = f"moved/{name}{step}.md"
            machine.json("move", path, paths[name])
        else:
            machine.json("conflict", path, paths[other], "--reason", "They differ.")
        after_write = stored(machine)
        machine.json("index")
        assert after_write == stored(machine), (step, action)
    assert any("conflicts" in one for one in after_write[0].values())


def test_a_write_to_a_cited_note_flags_what_rests_on_its_text(machine, vault, proxies):
    card = machine.json("add", "Card", "--kind", "dated", "--cite", "wombat.md", stdin="It runs.")
    write_notes(vault, {"wombat.md": "# wombat\n\nIt is switched off.\n"})
    machine.json("append", "wombat.md", stdin="For good.")
    assert "stale" in stored(machine)[0][card["path"]]
