"""Recall by meaning, with a small English model from Hugging Face."""

import contextlib
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import filelock
import pytest
from support import servers
from support.machine import NAS_PROMPT, REPOSITORY, paths_in, wait_for, write_notes

from radar_hooks.core.store import local
from radar_hooks.index.meaning.model import Model

pytestmark = [pytest.mark.network, pytest.mark.slow]
EXPORT = [sys.executable, str(REPOSITORY / "benchmarks" / "export_model.py")]
CAR = {
    "home/garage.md": "# Garage\n\nThe mechanic charged 400 euros to fix the brakes of my car.\n"
}
PARAPHRASE = "What did the automobile repair cost?"
posix = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes and signals them")


def exported(name, network_env):
    """Kept in the checkout between runs."""
    folder = REPOSITORY / ".models" / name.replace("/", "--")
    folder.parent.mkdir(exist_ok=True)
    with filelock.FileLock(f"{folder}.lock"):
        if not folder.exists():
            argv = [*EXPORT, f"{folder}.part", "--model", name]
            done = subprocess.run(
                argv, env={**os.environ, **network_env}, capture_output=True, text=True
            )
            if "cannot download tokenizer.json" in done.stderr:
                pytest.skip(f"Hugging Face cannot be reached for {name}")
            assert done.returncode == 0, done.stderr
            os.rename(f"{folder}.part", folder)
    return folder


@pytest.fixture(scope="session")
def model(network_env):
    return exported("Xenova/all-MiniLM-L6-v2", network_env)


@pytest.fixture
def machine(fresh_machine, vault, model):
    fresh_machine.install(write_notes(vault, CAR), "--model", model)
    return fresh_machine


def helper_address(machine):
    return servers.address(machine, "meaning")


def helpers(machine):
    def is_helper(pid):
        try:
            return b"runtime.server\0meaning" in Path(f"/proc/{pid}/cmdline").read_bytes()
        except OSError:
            return False

    return list(filter(is_helper, machine.processes()))


def last_prompt(machine):
    return [entry for entry in machine.json("log")["entries"] if entry["event"] == "prompt"][-1]


def kill_helper(machine):
    os.kill(helper_address(machine)["pid"], signal.SIGKILL)
    wait_for(lambda: not helpers(machine))


def stored_vectors(machine, vault):
    (path,) = (machine.cache / f"index-{local.key(str(vault))}").glob("vectors-*.db")
    return path


def test_a_question_without_a_shared_word_finds_its_note(machine):
    assert paths_in(machine.ask(PARAPHRASE)) == ["home/garage.md"]
    assert last_prompt(machine)["mode"] == "semantic"
    found = machine.json("search", PARAPHRASE, "--explain")
    assert (found["mode"], found["hits"][0]["path"], found["hits"][0]["terms"]) == (
        "semantic",
        "home/garage.md",
        [],
    )
    assert found["explain"]["gate"]["speaks"]
    assert "mechanic" in found["hits"][0]["snippet"]
    assert "Answered by semantic search" in machine.run("search", PARAPHRASE).stderr
    assert "Search mode: 1 semantic" in machine.run("log").stdout
    (check,) = [
        check for check in machine.json("doctor")["checks"] if check["name"] == "search mode"
    ]
    assert check["detail"].startswith("semantic, 6 sections")
    for unrelated in ("yes, go on", "Write a haiku about autumn leaves falling on a quiet pond."):
        assert machine.ask(unrelated) == ""

    machine.run("install", "--no-semantic")
    assert machine.ask(PARAPHRASE) == ""
    assert last_prompt(machine)["mode"] == "plain"
    assert not list((machine.state / "models").iterdir())
    assert not servers.files(machine, "meaning")
    assert not list(machine.cache.glob("*/vectors-*"))


def test_identifiers_filters_and_phrases_still_hold(machine, vault):
    bills = {
        f"home/bill{n}.md": f"# Bill {n}\n\nRepairing the automobile cost {n}00 dollars.\n"
        for n in range(8)
    }
    write_notes(vault, {**bills, "dev/part.md": "# Shelf\n\nBox three holds ZX-4471b.\n"})
    asked = "what did the automobile repair cost, ZX-4471b?"
    assert machine.search(asked)[0] == "dev/part.md"
    assert paths_in(machine.ask(asked))[0] == "dev/part.md"
    assert machine.search("vehicle maintenance", "--path", "home")
    assert all(
        path.startswith("infra/")
        for path in machine.search("vehicle maintenance", "--path", "infra")
    )
    assert machine.search('automobile "fix the brakes"') == ["home/garage.md"]


def test_a_word_shared_by_chance_does_not_beat_meaning(machine, vault):
    write_notes(
        vault,
        {"pets.md": "# Vet\n\nThe puppy has his vaccination in March.\n", "bare.md": "# Puppy\n"},
    )
    found = machine.search("when does the dog get immunised?")
    # the second has getUserId
    assert found[:2] == ["pets.md", "dev/api.md"]
    assert "bare.md" not in found


def test_a_long_note_is_found_by_a_late_paragraph(machine, vault):
    filler = "".join(
        f"Invoices of quarter {n} are filed in the blue folder on the top shelf.\n"
        for n in range(14)
    )
    pets = "The puppy gets his vaccination at the vet in March.\n"
    pets += "He barks at the nurse and needs worming tablets.\n"
    write_notes(vault, {"misc.md": f"# Misc\n\n{filler}\n{pets * 3}"})
    hit = machine.json("search", "dog immunisation appointment")["hits"][0]
    assert hit["path"] == "misc.md"
    assert hit["line"] > 16


def test_only_changed_sections_are_embedded_again(machine, vault):
    def rows():
        with sqlite3.connect(stored_vectors(machine, vault)) as database:
            found = dict(database.execute("SELECT gist, data FROM vectors"))
        database.close()
        return found

    with sqlite3.connect(
        stored_vectors(machine, vault)
    ) as database:  # a mark that embedding again would wipe out
        marked = min(rows())
        database.execute("UPDATE vectors SET data = ? WHERE gist = ?", (b"\x00\x3c" * 384, marked))
    database.close()
    before = rows()
    path = machine.add("Pets", "The puppy gets his vaccination at the vet in March.")
    assert machine.search("dog immunisation")[0] == path
    assert machine.json("index", "--rebuild")["embedded"] == 7
    assert rows().items() > before.items()
    (vault / path).unlink()
    machine.run("index")
    assert rows() == before


@posix
def test_damaged_vectors_and_another_model_are_rebuilt(machine, vault, model, tmp_path):
    kill_helper(machine)
    first = stored_vectors(machine, vault)
    first.write_bytes(b"rubbish" * 999)
    assert machine.search(PARAPHRASE)[0] == "home/garage.md"
    machine.run("install", "--model", shutil.copytree(model, tmp_path / "other"))
    assert stored_vectors(machine, vault) != first
    assert len(list((machine.state / "models").iterdir())) == 1
    shutil.rmtree(tmp_path / "other")
    machine.run("install")  # an upgrade keeps the mode, and needs neither the folder nor the hub
    assert paths_in(machine.ask(PARAPHRASE)) == ["home/garage.md"]


@posix
def test_many_hooks_start_one_helper(machine):
    kill_helper(machine)
    machine.run("config", "deadline_ms", 9000)
    seen = set()
    with ThreadPoolExecutor(25) as pool:
        answers = [pool.submit(machine.ask, NAS_PROMPT) for _ in range(25)]
        wait_for(
            lambda: seen.update(helpers(machine)) or all(answer.done() for answer in answers), 120
        )
    assert all(paths_in(answer.result())[0] == "infra/nas-export.md" for answer in answers)
    assert machine.json("search", PARAPHRASE)["mode"] == "semantic"
    assert seen | set(helpers(machine)) == {helper_address(machine)["pid"]}


@posix
@pytest.mark.parametrize("killed", [False, True])
def test_a_stuck_or_killed_helper_costs_no_hit(machine, killed):
    pid, listening = helper_address(machine)["pid"], helper_address(machine)["place"]
    machine.run("config", "deadline_ms", 9000 if killed else 3000)
    os.kill(pid, signal.SIGSTOP)
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(machine.ask, NAS_PROMPT)
        wait_for(
            lambda: Path("/proc/net/unix").read_text().count(listening) > 1
        )  # the hook has connected
        if not killed:
            answer.result()
        os.kill(pid, signal.SIGKILL)
    assert paths_in(answer.result()) == ["infra/nas-export.md"]
    why = "ended before it answered" if killed else "did not answer in time"
    assert (last_prompt(machine)["mode"], last_prompt(machine)["fallback"]) == (
        "plain",
        f"the helper {why}",
    )
    assert why in machine.run("log").stdout


@posix
def test_a_broken_model_is_loud_everywhere_but_in_the_prompt(machine, vault):
    kill_helper(machine)
    next(machine.state.glob("models/*/model.onnx")).write_bytes(b"rubbish")
    assert "cannot load the model" in machine.json("search", NAS_PROMPT)["fallback"]
    assert "Answered by plain search, because" in machine.run("search", NAS_PROMPT).stderr
    assert (
        "search mode: semantic is configured, but plain search answers" in machine.failed_checks()
    )
    assert "cannot load the model" in machine.run("index", code=3).stderr
    (machine.state / f"failing-meaning-{local.key(str(vault))}.json").write_text('{"since": 1}')
    # must not pass for a recovery
    assert machine.ask("yes") == ""
    assert "mode" not in last_prompt(machine)
    told = json.loads(machine.hook("UserPromptSubmit", prompt=NAS_PROMPT).stdout)
    assert "no recall by meaning" in told["systemMessage"]
    assert "nas-export.md" in str(told["hookSpecificOutput"])
    machine.run("install", "--semantic")
    assert machine.json("doctor")["ok"]


@posix
def test_the_helper_is_private_replaced_woken_and_leaves(machine):
    old = helper_address(machine)
    (file,) = servers.files(machine, "meaning")
    assert (
        os.stat(os.path.dirname(old["place"])).st_mode & 0o077 == 0 == file.stat().st_mode & 0o077
    )
    file.write_text("an earlier release")
    assert machine.json("search", PARAPHRASE)["mode"] == "semantic"
    wait_for(lambda: helpers(machine) == [helper_address(machine)["pid"]] != [old["pid"]])

    kill_helper(machine)
    machine.run("config", "helper_idle_s", 1)
    machine.briefing()
    wait_for(lambda: helpers(machine))
    wait_for(lambda: not helpers(machine))
    assert not servers.files(machine, "meaning")


@posix
def test_a_sandbox_asks_the_helper_but_starts_one_only_for_itself(machine):
    script = "import ctypes; ctypes.CDLL(None).prctl(38, 1, 0, 0, 0); "
    script += "from radar_hooks.entry import main; main()"

    def sandboxed_mode():
        argv = [sys.executable, "-c", script, "search", PARAPHRASE, "--json"]
        return json.loads(subprocess.check_output(argv, env=machine.env))["mode"]

    assert sandboxed_mode() == "semantic"
    assert len(helpers(machine)) == 1
    kill_helper(machine)
    assert sandboxed_mode() == "semantic"
    assert machine.json("search", PARAPHRASE)["mode"] == "semantic"
    assert len(helpers(machine)) == 2


def test_the_snippet_shows_what_is_close_in_meaning(machine, vault):
    filler = "Invoices of the quarter are filed in the blue folder on the top shelf. " * 16
    pets = (
        "The puppy gets his vaccination at the vet in March. He barks at the nurse and needs "
        "worming tablets. " * 4
    )
    garage = "# Garage\n\nOpen on weekdays.\n\nThe mechanic charged 400 euros to fix my car.\n"
    write_notes(vault, {"misc.md": f"# Misc\n\n{filler}{pets}\n", "home/garage.md": garage})
    machine.run("index")
    assert "puppy" in machine.json("search", "dog immunisation appointment")["hits"][0]["snippet"]
    assert "garage.md:3 Garage: Open on weekdays. The mechanic charged 400" in machine.ask(
        PARAPHRASE
    )
    write_notes(vault, {"home/garage.md": garage.replace("400", "650")})
    assert "400" not in machine.ask(PARAPHRASE)


@posix
def test_a_helper_whose_socket_was_cleaned_away_is_replaced(machine):
    os.unlink(helper_address(machine)["place"])
    assert machine.json("search", PARAPHRASE)["mode"] == "semantic"


def test_a_deleted_cache_is_embedded_again_and_search_says_so(machine, vault):
    write_notes(
        vault,
        {f"log/{n}.md": f"# Day {n}\n\n{'It rained all day long. ' * 60}\n" for n in range(60)},
    )
    ask = "from radar_hooks.index.meaning.client import Question as Q; import sys; "
    ask += "q = Q(*sys.argv[1:], '', 5); q.answer([], 1, 30); print(q.problem)"
    argv = [sys.executable, "-c", ask, json.loads(machine.config.read_bytes())["model"], str(vault)]
    shutil.rmtree(machine.cache / f"index-{local.key(str(vault))}")
    wait_for(lambda: b"no current index" in subprocess.check_output(argv, env=machine.env))
    assert "no current index" not in machine.json("search", PARAPHRASE).get("fallback", "")
    assert machine.json("index")["embedded"] == 66
    assert machine.search(PARAPHRASE)[0] == "home/garage.md"


@posix
def test_a_redaction_removes_the_vector_while_no_helper_runs(machine, vault):
    def rows():
        with contextlib.closing(sqlite3.connect(stored_vectors(machine, vault))) as database:
            return {data for (data,) in database.execute("SELECT data FROM vectors")}

    others = rows()
    path = machine.add("Router", "The login is opensesame77.")
    machine.run("index")
    (telling,) = rows() - others
    kill_helper(machine)
    machine.as_person("redact", path, stdin="opensesame77\n")
    assert rows() == others
    assert telling[-200:] not in stored_vectors(machine, vault).read_bytes()
    assert machine.search("gateway password")[0] == path


def test_the_runtime_keeps_no_telemetry(machine):
    assert [path.name for path in machine.cache.parent.iterdir()] == ["radar-hooks"]


def test_an_empty_note_is_found_by_its_name_alone(machine, vault):
    write_notes(vault, {"Untitled.md": ""})
    assert "Untitled.md" not in machine.search("something without a heading", "-n", 20)
    assert machine.search("untitled")[0] == "Untitled.md"


def test_a_model_that_cannot_be_had_changes_nothing(fresh_machine, vault, tmp_path):
    write_notes(tmp_path / "broken", {"tokenizer.json": "{}", "model.onnx": "rubbish"})
    for folder, why in (
        (vault, "has no tokenizer.json"),
        (tmp_path / "broken", "cannot run the model"),
    ):
        assert (
            why in fresh_machine.run("install", "--vault", vault, "--model", folder, code=1).stderr
        )
    assert not fresh_machine.settings.exists()
    assert not fresh_machine.config.exists()
    assert not (vault / ".radar").exists()


def test_converted_weights_agree_with_a_published_graph(model, network_env):
    ours, theirs = (
        Model(exported("sentence-transformers/all-MiniLM-L6-v2", network_env)),
        Model(model),
    )
    texts = ["The backup runs every night.", "Kartoffelsalat", "a long report on printers " * 80]
    assert all(ours.embed(text) @ theirs.embed(text) > 0.95 for text in texts)
    assert ours.embed(texts[0]) @ theirs.embed(texts[1]) < 0.4


def test_a_model_is_pooled_as_it_says_in_either_spelling(model, tmp_path):
    def embedded(settings):
        (tmp_path / "pooling.json").write_text(json.dumps(settings))
        return Model(tmp_path).embed("Restart the server tonight.").tolist()

    for name in ("model.onnx", "tokenizer.json"):
        shutil.copyfile(model / name, tmp_path / name)
    first_token = embedded({"pooling_mode": "cls"})
    assert first_token == embedded(
        {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}
    )
    assert first_token != embedded({"pooling_mode": "mean"})
    with pytest.raises(ValueError, match="weightedmean"):
        embedded({"pooling_mode": "weightedmean"})
