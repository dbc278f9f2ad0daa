"""A prompt can ask us to remember something, or where the work stands."""

import pytest
from support.git import commit, git

from radar_hooks.core import small_talk
from radar_hooks.hooks.prompt import resume
from radar_hooks.index.language import prompt


def test_the_question_is_told_from_others_that_start_alike():
    for said in ("Where was I?", "ok, where did we leave off", "where was I with the login?"):
        assert small_talk.resume_language(said) == "en", said
    for said in ("wo war ich?", "Wo waren wir gestern stehen geblieben?"):
        assert small_talk.resume_language(said) == "de", said
    for said in ("Where was I wrong?", "where was it defined?", "wo war ich zu ungenau?"):
        assert not small_talk.resume_language(said), said


def test_a_late_answer_says_so_and_is_known_when_pasted_back():
    late = resume.not_read("/notes", "en", "timeout")
    assert "could not be read in time (timeout). The tool `resume`" in late
    assert not prompt.passages(late)[0][0].strip()


@pytest.mark.slow
@pytest.mark.processes
def test_a_first_checkpoint_reaches_the_other_machine(machine, second_machine, tmp_path):
    commit(tmp_path / "shop", {"a": "1"})
    git(machine.project, "clone", tmp_path / "shop", ".")
    git(second_machine.project, "clone", tmp_path / "shop", ".")
    commit(machine.project, {"a": "2"}, "Add the login")
    (machine.project / "draft").write_text("uncommitted work must not hide the commit")
    assert "Registered" in machine.run("checkpoint", "Login works").stdout

    second_machine.use_default_deadlines()
    answer = second_machine.ask("Where was I?")
    assert "Login works" in answer
    assert "1 unpushed commit on main, only on alpha" in answer
    assert "Add the login" in second_machine.run("resume", ".").stdout
    advice = machine.ask("Remember this: the zebra is blue")
    assert "MCP tool `add`" in advice
    assert not prompt.passages(f"{advice}\n{answer}")[0][0].strip()
