"""After `redact`, a search of the whole vault and of every home folder finds nothing."""

from pathlib import Path

import pytest
from support.machine import snapshot, write_notes

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.core.store import kinds, local
from radar_hooks.core.store.kind import CACHE, STATE
from radar_hooks.handover.board.add import add as add_card
from radar_hooks.handover.projects import resume
from radar_hooks.hooks import card_news
from radar_hooks.hooks.card_watch import Watch
from radar_hooks.index import store
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.notes.add import add
from radar_hooks.knowledge.notes.append import append
from radar_hooks.knowledge.notes.past.redact import redact
from radar_hooks.knowledge.notes.set_key import set_key
from radar_hooks.operations.perform import perform
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies import rescuing

SECRET = "opensesame77"
DELIVERED = "delivered/0123456789abcdef-text-note.json"
WAITING = "outbox/0123456789abcdef-text-note.json"
PAGE = f"---\ntype: project\nnext_action: use {SECRET}\n---\n# Shop\n\nThe login is {SECRET}.\n"


class World:
    """One vault, and a home folder for each machine."""

    def __init__(self, top, monkeypatch):
        self.top, self._monkeypatch = top, monkeypatch
        self.root = write_notes(top / "vault", {".radar/vault.toml": "format = 1\n", "a.md": "A\n"})
        self.on("alpha")

    def on(self, machine):
        self.machine = machine
        self._monkeypatch.setenv("RADAR_MACHINE", machine)
        self._monkeypatch.setenv("RADAR_VAULT", str(self.root))
        for variable in local.FOLDER_VARIABLES:
            self._monkeypatch.setenv(variable, str(self.top / machine / variable))

    @property
    def vault(self):
        return Context.load().vault

    def do(self, operation, **arguments):
        person = Context.load().but(root=str(self.root), actor=Actor("human:owner", self.machine))
        return perform(person, operation, **arguments)

    def look_around(self):
        index.refresh(self.vault)
        resume.remember_notes(Context.load())

    def holders(self):
        return [name for name, data in snapshot(self.top).items() if b"opensesam" in data.lower()]


@pytest.fixture
def world(tmp_path, monkeypatch):
    monkeypatch.setenv("RADAR_IN_PROCESS", "1")
    return World(tmp_path, monkeypatch)


@pytest.mark.parametrize("texts", [[SECRET], []])
@pytest.mark.parametrize("by_hand", ["edited", "deleted"])
def test_the_copies_go_when_the_note_is_clean_or_gone(world, by_hand, texts):
    note = write_notes(world.root, {"shop.md": PAGE}) / "shop.md"
    for machine in ("beta", "alpha"):
        world.on(machine)
        world.look_around()
    if texts:
        world.do(append, note="shop", text=f"Still {SECRET}.")
    if by_hand == "edited":
        note.write_text(note.read_text().replace(SECRET, "the key"))
    else:
        note.unlink()
    assert {name.split("/")[0] for name in world.holders()} >= {"alpha", "beta"}

    assert not world.do(redact, note="shop.md", texts=texts)["changed"]
    world.on("beta")
    index.refresh(world.vault)
    assert world.holders() == []
    assert note.exists() == (by_hand == "edited")


def test_the_copies_go_when_the_note_was_renamed_and_cleaned_by_hand(world):
    note = write_notes(world.root, {"shop.md": f"password: {SECRET}\n"}) / "shop.md"
    world.do(append, note="shop", text="More.")
    note.rename(note.with_name("store.md")).write_text("# Store\n")
    assert world.holders()
    world.do(redact, note="store.md", texts=[])
    assert world.holders() == []


def test_the_caches_of_a_former_path_go_on_every_machine(world):
    write_notes(world.root, {"shop.md": PAGE})
    for machine in ("beta", "alpha"):
        world.on(machine)
        world.look_around()
    world.root = world.root.rename(world.top / "renamed")
    world.do(redact, note="shop", texts=[SECRET])
    world.on("beta")
    index.refresh(world.vault)
    assert world.holders() == []


def test_the_installed_vault_keeps_its_index_when_another_is_redacted(world):
    installed = write_notes(world.top / "installed", {".radar/vault.toml": "", "b.md": "B\n"})
    local.write_json(kinds.SETTINGS.path(), {"vault": str(installed)})
    index.refresh(marker.reach(str(installed)))
    world.do(redact, note="a", texts=[SECRET])
    assert store.Index(str(installed)).size == 1


@pytest.mark.parametrize("redacting", ["alpha", "beta"])
def test_news_of_a_card_loses_the_secret_and_is_still_told(world, redacting):
    Watch(world.vault, "alpha", "one").update()
    world.on("beta")
    world.do(add_card, title=f"Renew {SECRET}", finding="x", done_when="y", machine="alpha")
    world.on("alpha")
    Watch(world.vault, "alpha", "one").update()
    assert any("seen" in name for name in world.holders())

    world.on(redacting)
    world.do(redact, note="board", texts=[SECRET])
    for machine in ("beta", "alpha"):
        world.on(machine)
        index.refresh(world.vault)
    assert world.holders() == []
    Watch(world.vault, "alpha", "one").update()
    (line,) = card_news.load(world.vault, "one")["news"].values()
    assert "Renew [secret]" in line


def test_another_machine_drops_quotes_and_keeps_what_is_nowhere_else(world):
    world.on("beta")
    records = {
        "sessions/p.json": {"seen": [{"kind": "chat", "text": SECRET}, {"kind": "commit"}]},
        "sessions/damaged.json": {"seen": [SECRET]},
        DELIVERED: {"delivered": 1, "result": {"path": "a.md", "close": [SECRET]}},
        "jobs/sync.json": {"ok": False, "at": 1, "detail": SECRET},
        "crashes.log": {"message": SECRET},
        WAITING: {"arguments": {"text": "It waits."}, "via": None},
    }
    for name, record in records.items():
        local.write_json(f"{STATE.folder()}/{name}", record)
    world.on("alpha")
    world.do(redact, note="a", texts=[SECRET])
    world.on("beta")
    index.refresh(world.vault)
    assert world.holders() == []
    left = {name: local.read_json(f"{STATE.folder()}/{name}") for name in records}
    assert left["sessions/p.json"] == {"seen": [{"kind": "commit"}]}
    assert left[DELIVERED]["result"] == {"path": "a.md", "close": []}
    assert left["jobs/sync.json"]["ok"] is False
    assert left[WAITING] == records[WAITING]


def test_a_kind_of_file_that_nobody_listed_is_swept_too(world):
    for top in (STATE.folder(), CACHE.folder(), world.root):
        write_notes(Path(top, ".radar/new/kind"), {"one.txt": f"It is {SECRET}.".encode("utf-16")})
        files = {"one.txt": SECRET.encode("utf-16"), "two.jsonl": f'{{"a": "{SECRET}"}}\n' * 2}
        write_notes(Path(top, ".radar/new/kind"), files)
    write_notes(world.root, {f".radar-{rescuing.new_id('gone.md')}.tmp": SECRET})
    write_notes(world.root, {".radar/recent/damaged.new": SECRET})
    world.do(redact, note="a", texts=[SECRET])
    assert world.holders() == []
    assert not any(SECRET.encode("utf-16-le") in data for data in snapshot(world.top).values())


def test_another_notes_past_is_cleaned_unless_that_note_still_says_it(world):
    header = f"---\nhint: {SECRET}\n---\n"
    write_notes(world.root, {"clean.md": header, "holder.md": f"{header}{SECRET}\n"})
    for name in ("clean", "holder"):
        world.do(set_key, note=name, key="hint", value="none")
    assert "redact holder.md" in world.do(redact, note="a", texts=[SECRET])["warnings"][0]
    assert sum("/versions/" in name for name in world.holders()) == 1
    world.do(redact, note="holder", texts=[SECRET])
    assert world.holders() == []


def test_a_mistyped_name_or_secret_is_told(world):
    write_notes(world.root, {"shop.md": PAGE})
    with pytest.raises(Refused, match="no note shpo") as refusal:
        world.do(redact, note="shpo", texts=[SECRET])
    assert "redact shop.md" in refusal.value.fix
    (warning,) = world.do(redact, note="shop", texts=["opensesmae"])["warnings"]
    assert "spelling" in warning


def test_a_deleted_notes_text_leaves_the_vault_with_the_next_refresh(world):
    index.refresh(world.vault)
    kept = world.do(add, title="Printer", text="It needs brlaser.", kind="dated")["path"]
    path = world.do(add, title="Salary", text=f"It is {SECRET}.", kind="dated")["path"]
    (world.root / path).unlink()
    assert any(name.startswith("vault/") for name in world.holders())
    index.refresh(world.vault)
    assert not any(name.startswith("vault/") for name in world.holders())
    (announced,) = snapshot(world.root / ".radar/writes").values()
    assert kept.encode() in announced and b"brlaser" in announced


def test_after_a_day_of_use_no_home_folder_holds_it(machine, second_machine, vault, tmp_path):
    machines = (machine, second_machine)
    write_notes(vault, {"shop.md": PAGE})
    for one in machines:
        one.briefing(session_id="one")
    machine.run("board", "add", "Renew", "--finding", SECRET, "--done-when", "y", "--for", "beta")
    for one in machines:
        path = one.add(f"Login on {one.env['RADAR_MACHINE']}", f"The shop's login is {SECRET}.")
        for command in ("index", "resume", "sync", "janitor", "inbox"):
            one.run(command, code=None)
        assert SECRET in one.ask("what is the shop's login?", session_id="one")
        one.briefing()
        one.settle()
        (vault / path).unlink()
    (vault / "shop.md").unlink()

    machine.as_person("redact", "board", stdin=SECRET)
    second_machine.run("index")
    for one in machines:
        one.settle()
    assert [name for name, data in snapshot(tmp_path).items() if b"opensesam" in data] == []
