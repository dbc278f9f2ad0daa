"""Lost records lower trust, people's decisions stand, and redaction reaches every copy."""

import itertools
import json
import shutil
import time

import pytest
from support.machine import write_notes

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused, Unreachable
from radar_hooks.core.store import kinds, local
from radar_hooks.handover.projects import project_notes, publish, resume
from radar_hooks.handover.projects.checkpoint import checkpoint
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog import facts, index, setters
from radar_hooks.knowledge.notes import correct, read, revise, set_key
from radar_hooks.knowledge.notes.moves import move
from radar_hooks.knowledge.notes.past import redact, restore
from radar_hooks.knowledge.review import confirm, conflict, decide, queue, recheck, supersede
from radar_hooks.operations.upkeep import janitor, status_page
from radar_hooks.vault import alarms, marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies import versions
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import lookup, names
from radar_hooks.vault.writing.writer import Writer

PAGE = "---\ntype: project\n---\n# Shop\n\nThe web shop.\n"
PAIR = {"old.md": "# Old\n\nMounted by NFS.\n", "new.md": "# New\n\nSMB now.\n"}


class Place:
    """A vault that is used in process. Each request comes a minute after the last."""

    def __init__(self, root):
        self.root = write_notes(
            root, {".radar/vault.toml": "format = 1\n", "start.md": "# Start\n"}
        )
        self.vault = marker.reach(str(root))
        self._requests = itertools.count()
        self._start = time.time() - 3600

    def _writer(self, name):
        number = next(self._requests)
        return Writer(
            Context.of(self.vault.root, Actor(name, "alpha")),
            self._start + 60 * number,
            f"{number:016x}",
        )

    @property
    def agent(self):
        return self._writer("codex")

    @property
    def person(self):
        return self._writer("human:owner")

    def write(self, notes):
        write_notes(self.root, notes)

    def note(self, path):
        return names.read_note(self.vault, path)

    def record_of(self, path):
        return self.root / names.setters_path(path)

    def version(self, path, number=-1):
        return versions.history(self.vault, path)[number].sha

    def points(self):
        return resume.all_points(self.vault)["points"]

    def status(self, reference):
        found = [one for point in self.points() for one in point["statements"]]
        (status,) = [one["status"] for one in found if one["reference"] == reference]
        return status

    def revise(self, writer, path, text, cites=None):
        revise.revise(
            writer, path, text, read.read(Context.of(self.vault.root), path)["sha256"], cites
        )


@pytest.fixture
def use_machine(tmp_path, monkeypatch):
    def use(name):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / name / "cache"))
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / name / "state"))

    return use


@pytest.fixture
def place(tmp_path, use_machine):
    use_machine("alpha")
    return Place(tmp_path / "vault")


def holding(folder, text):
    return [
        path.name
        for path in folder.rglob("*")
        if path.is_file() and text.encode() in path.read_bytes()
    ]


@pytest.mark.parametrize("relocate", [shutil.move, shutil.copy])
@pytest.mark.parametrize("key", ["next_action", "status"])
def test_an_agents_value_stays_inferred_under_another_name(place, relocate, key):
    place.write({"shop.md": PAGE, "blog.md": "---\ntype: project\nstatus: active\n---\n# Blog\n"})
    set_key.set_key(place.agent, "shop", key, "active")
    relocate(place.root / "shop.md", place.root / "store.md")
    assert place.status(f"store.md#{key}") == "inferred"
    assert place.status("blog.md#status") == "confirmed"


def test_a_record_of_the_first_release_is_found_after_a_move_and_when_it_arrives_late(place):
    place.write({"store.md": "---\ntype: project\nstatus: done\n---\n# Shop\n"})
    assert place.status("store.md#status") == "confirmed"
    entry = {"value": "done", "by": "codex", "at": "2026-05-14T09:00:00Z", "machine": "beta"}
    place.write({names.setters_path("shop.md"): json.dumps({"status": entry})})
    assert place.status("store.md#status") == "inferred"
    known = project_notes.read_note(
        place.vault, "store.md", None, setters.Records(place.vault, ["store.md"])
    )
    place.write({"store.md": "---\ntype: project\nstatus: done\n---\n# Shop\n\nMore.\n"})
    _, quick = project_notes.read_note(place.vault, "store.md", known)
    assert quick["statements"][0]["status"] == "inferred"


def test_a_refused_move_leaves_the_other_notes_record_alone(place):
    place.write({"shop.md": PAGE, "blog.md": "---\ntype: project\n---\n# Blog\n"})
    set_key.set_key(place.agent, "shop", "next_action", "one")
    set_key.set_key(place.agent, "blog", "next_action", "two")
    before = place.record_of("blog.md").read_bytes()
    with pytest.raises(Refused):
        move.move(place.agent, "shop", "blog.md")
    assert place.record_of("blog.md").read_bytes() == before
    move.move(place.agent, "shop", "store.md")
    assert json.loads(place.record_of("store.md").read_bytes())["next_action"]["by"] == "codex"


def test_a_deleted_record_confirms_nothing_until_a_person_sets_the_value(place):
    place.write({"shop.md": PAGE})
    set_key.set_key(place.agent, "shop", "next_action", "a guess")
    shutil.rmtree(place.root / setters.FOLDER)
    assert place.status("shop.md#next_action") == "inferred"
    set_key.set_key(place.person, "shop", "next_action", "a guess")
    assert place.status("shop.md#next_action") == "confirmed"


@pytest.mark.parametrize(
    "damaged", ["", '{"next_action": {"val', "[]", '{"next_action": 1}', "<<<<<<< HEAD\n{}"]
)
def test_a_damaged_record_is_named_and_lowers_trust_for_good(place, damaged):
    file = names.setters_path("shop.md")
    place.write(
        {"shop.md": "---\ntype: project\nnext_action: a guess\n---\n# Shop\n", file: damaged}
    )
    assert place.status("shop.md#next_action") == "inferred"
    assert file in place.points()[0]["unreadable"][0]
    assert file in set_key.set_key(place.agent, "shop", "owner", "sales")["warnings"][0]
    assert place.status("shop.md#next_action") == "inferred"
    assert place.points()[0]["unreadable"] == []


def test_a_value_that_an_agent_restores_is_the_agents(place):
    place.write({"shop.md": "---\ntype: project\nnext_action: an old plan\n---\n# Shop\n"})
    set_key.set_key(place.person, "shop", "next_action", "the new plan")
    restore.restore(place.agent, "shop", place.version("shop.md"))
    assert place.status("shop.md#next_action") == "inferred"


@pytest.mark.parametrize("behind", [0, 90])
def test_a_confirmation_covers_what_came_before_it_whatever_the_clocks_say(place, behind):
    place.write({"shop.md": PAGE})
    person, agent = place.person, place.agent
    agent.now = person.now - behind
    confirm.confirm(person, "shop")
    set_key.set_key(agent, "shop", "next_action", "a guess")
    place.revise(agent, "shop", "# Shop\n\nRewritten.")
    assert place.status("shop.md#next_action") == "inferred"
    assert facts.trust_of(place.note("shop.md").header) == 0
    confirm.confirm(person, "shop")
    assert place.status("shop.md#next_action") == "confirmed"
    assert facts.trust_of(place.note("shop.md").header) == facts.PERSON


def test_a_confirmation_from_the_future_covers_nothing(place):
    place.write({"shop.md": PAGE})
    person = place.person
    person.now += 365 * 86_400
    confirm.confirm(person, "shop")
    set_key.set_key(place.agent, "shop", "next_action", "a guess")
    assert place.status("shop.md#next_action") == "inferred"


@pytest.mark.parametrize("name", ["infra/nas", "nas"])
def test_a_note_that_is_not_downloaded_is_not_called_missing(place, name):
    place.write({"infra/.nas.md.icloud": "placeholder"})
    with pytest.raises(Unreachable, match=r"infra/nas\.md"):
        lookup.resolve(place.vault, name)


DECISIONS = {
    "confirmation": lambda place: confirm.confirm(place.person, "old"),
    "correction": lambda place: correct.correct(place.person, "old", "It is SMB."),
    "supersession": lambda place: decide.decide(
        place.person, supersede.supersede(place.agent, "old", "new", "moved")["id"], True
    ),
}


@pytest.mark.parametrize("decision", DECISIONS)
def test_only_a_person_restores_across_a_decision(place, decision):
    place.write(PAIR)
    DECISIONS[decision](place)
    with pytest.raises(Refused, match="would undo"):
        restore.restore(place.agent, "old", place.version("old.md"))
    restore.restore(place.person, "old", place.version("old.md"))
    with pytest.raises(Refused, match="would bring back"):
        restore.restore(place.agent, "old", place.version("old.md"))
    assert place.note("old.md").text == PAIR["old.md"]


def test_an_agent_takes_back_its_correction_and_recovers_a_wiped_note(place):
    place.write(PAIR)
    confirm.confirm(place.person, "old")
    confirmed = place.note("old.md").data
    correct.correct(place.agent, "old", "A mistake.")
    restore.restore(place.agent, "old", place.version("old.md"))
    versions.save(place.vault, "old.md", confirmed)
    place.write({"old.md": "oops\n"})
    with pytest.raises(Refused, match="would undo"):
        restore.restore(place.agent, "old", place.version("old.md", 0))
    restore.restore(place.agent, "old", place.version("old.md"))
    assert place.note("old.md").data == confirmed


def test_an_agents_rewrite_keeps_a_persons_correction_word_for_word(place):
    place.write({"shop.md": PAGE})
    correct.correct(place.person, "shop", "It is closed.")
    place.revise(place.agent, "shop", place.note("shop.md").text.replace("closed", "open"))
    place.revise(place.agent, "shop", "# Shop\n\nAll is well.")
    assert facts.read(place.note("shop.md"))["corrected"] == "It is closed."
    assert place.note("shop.md").text.count("radar:corrected") == 1
    place.revise(place.person, "shop", "# Shop\n\nAll is well.")
    assert "corrected" not in facts.read(place.note("shop.md"))


@pytest.mark.parametrize("head", ["status: deprecated", "type: decision\nstatus: abgelehnt"])
def test_an_agent_cannot_set_a_persons_verdict_aside(place, head):
    place.write({"plan.md": f"---\n{head}\n---\n# Plan\n"})
    with pytest.raises(Refused, match="only a person"):
        set_key.set_key(place.agent, "plan", "status", "accepted")
    assert set_key.set_key(place.person, "plan", "status", "accepted")["changed"]


def test_a_rejection_and_a_conflict_follow_renamed_notes(place):
    place.write(PAIR)
    decide.decide(
        place.person, supersede.supersede(place.agent, "old", "new", "moved")["id"], False
    )
    conflict.conflict(place.agent, "old", "new", "which?")
    move.move(place.agent, "old", "nas.md")
    assert [
        set(item["notes"]) for item in queue.pending(Context.of(place.vault.root))["items"]
    ] == [{"nas.md", "new.md"}]
    (place.root / "new.md").rename(place.root / "smb.md")
    with pytest.raises(Refused, match="rejected this"):
        supersede.supersede(place.agent, "nas", "smb", "once more")


@pytest.mark.parametrize("kept", [0, -20])
def test_a_damaged_review_item_awaits_a_person(place, kept):
    place.write(PAIR)
    name = conflict.conflict(place.agent, "old", "new", "which?")["id"]
    file = place.root / f".radar/review/{name}.json"
    file.write_bytes(file.read_bytes()[:kept])
    (item,) = queue.pending(Context.of(place.vault.root))["items"]
    assert (item["id"], item["damaged"]) == (name, True)
    assert ("old.md" in Index(place.vault.root).relations) == bool(kept)
    with pytest.raises(Refused, match=file.name):
        conflict.conflict(place.agent, "old", "new", "again")
    decide.decide(place.person, name, True)
    assert queue.pending(Context.of(place.vault.root))["items"] == []


@pytest.mark.parametrize(
    "secret", ["opensesame77", 'opensesame<7>*"ü\\&', "opensesame" + "7" * 400]
)
def test_redact_reaches_every_copy_on_every_machine(place, use_machine, tmp_path, secret):
    place.write(
        {"shop.md": PAGE + f"\n## {secret}\n\nA.\n\n## {secret}\n\nB [[{secret}]].\n", **PAIR}
    )
    set_key.set_key(place.agent, "shop", "next_action", "first " + secret)
    move.move(place.agent, "shop", "store.md")
    set_key.set_key(place.agent, "store", "next_action", "log in with " + secret)
    (place.root / "store.md").rename(place.root / "shop.md")
    conflict.conflict(place.agent, "new", "old", "is it " + secret)
    checkpoint(place.agent, {"id": "example.org/shop", "name": "Shop"}, "tried " + secret)
    for name in ("beta", "alpha"):
        use_machine(name)
        publish.publish(place.agent, {})
        janitor.run(place.agent)
        status_page.publish(place.agent, {"days": []})
        local.write_json(kinds.SNAPSHOT.path("vault", "one", "call"), {"text": secret})
    local.write_json(
        kinds.OUTBOX.path("vault", "text", "note"), {"arguments": {"text": "use " + secret}}
    )
    assert {"status.html", "janitor.md"} <= set(holding(place.root, "opensesame"))

    result = redact.redact(place.person, "shop", [secret])
    index.refresh(place.vault)
    assert result["warnings"] == []
    assert holding(place.root, "opensesame") + holding(tmp_path / "alpha", "opensesame") == []
    assert local.read_json(kinds.OUTBOX.path("vault", "text", "note")) == {
        "arguments": {"text": "use [secret]"}
    }
    assert place.status("shop.md#next_action") == "inferred"
    use_machine("beta")
    assert holding(tmp_path / "beta", "opensesame")
    index.refresh(place.vault)
    assert holding(tmp_path / "beta", "opensesame") == []


def test_redact_finds_a_bare_copy_of_a_password_and_names_other_notes(place):
    place.write(
        {**PAIR, "nas.md": "# NAS\n\npassword: Tr0ub4dor3x\n", "copy.md": "Try Tr0ub4dor3x\n"}
    )
    conflict.conflict(place.agent, "old", "new", "Tr0ub4dor3x fails")
    (warning,) = redact.redact(place.person, "nas", [])["warnings"]
    assert "redact copy.md" in warning
    assert holding(place.root, "Tr0ub4dor3x") == ["copy.md"]


@pytest.mark.parametrize("zeros", [1000, 50_000_000])
def test_redact_names_a_note_that_it_could_not_look_into(place, zeros):
    place.write({"nas.md": "# NAS\n\npassword: Tr0ub4dor3x\n"})
    (place.root / "odd.md").write_bytes(b"Tr0ub4dor3x\n" + b"\0" * zeros)
    (warning,) = redact.redact(place.person, "nas", [])["warnings"]
    assert warning.startswith("could not look for it in odd.md")


def test_the_alarm_about_rescued_text_ends_when_a_person_has_seen_it(machine, vault):
    reached = marker.reach(str(vault))
    versions.rescue(reached, "dev/api.md", b"An editor's text.\n", "two writers clashed")
    assert "rescued: .radar/versions/" in machine.run("versions", "api").stdout
    assert alarms.raised(reached)
    machine.as_person("versions", "api")
    assert not alarms.raised(reached)


@pytest.mark.parametrize("head", ["kind: howto\n", "Kind: [a, b]\nart: oil\n"])
def test_a_note_with_its_own_kind_can_still_be_marked(place, head):
    place.write({"a.md": f"---\n{head}---\n# A\n"})
    for kind in ("dated", "durable"):
        set_key.set_key(place.agent, "a", "kind", kind)
        assert facts.read(place.note("a.md"))["kind"] == kind
    assert head in place.note("a.md").text
    assert "dated" not in place.note("a.md").text


def test_no_operation_replaces_a_key_that_it_was_not_asked_for(place):
    head = "type: project\nkind: dated\nstatus: in review\nverified: true\nrevised: 2024-01-01\n"
    head += "rechecked: never\nas_of: v2\nsources: [a book, new.md]\n"
    place.write({**PAIR, "old.md": f"---\n{head}---\n# Old\n"})
    recheck.recheck(place.person, "old")
    assert facts.trust_of(place.note("old.md").header) == facts.PERSON
    place.revise(place.agent, "old", "# Old\n\nNew text.", [{"id": "s", "resource": "start.md"}])
    assert facts.trust_of(place.note("old.md").header) == 0
    place.write({"start.md": "# Start\n\nChanged.\n"})
    index.refresh(place.vault)
    assert "start" in Index(place.vault.root).relations["old.md"]["stale"]
    DECISIONS["supersession"](place)
    assert head in place.note("old.md").text
    assert facts.read(place.note("old.md"))["deprecated"]


def test_headers_are_read_as_the_open_knowledge_format_defines_them():
    def read(path, head):
        return facts.read(Note(path, f"---\n{head}\n---\n# A\n".encode()))

    assert (
        read("a.md", "verified: {by: checker/1.2, at: 2026-06-25T09:00:00Z}")["trust"]
        == facts.PROCESS
    )
    assert read("a.md", "timestamp: 2026-05-14T09:00:00Z")["as_of"] == "2026-05-14"
    assert read("index.md", 'okf_version: "0.2"')["_listing"]
    assert "_listing" not in read("index.md", "title: My own page")


def test_resume_says_that_a_board_with_merge_marks_was_not_read_whole(place):
    board = "## Open\n\n<<<<<<< HEAD\n- [ ] One\n=======\n- [ ] Two\n>>>>>>> other\n"
    place.write({place.vault.settings["board"]: board})
    (problem,) = resume.all_points(place.vault)["unreadable"]
    assert "merge marks from line 3" in problem
