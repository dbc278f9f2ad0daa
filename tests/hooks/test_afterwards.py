"""A refresh that is due follows the answer, and also follows a failure."""

import json
import time

import pytest
from support.machine import NAS_PROMPT

from radar_hooks.core.errors import Refused
from radar_hooks.hooks import attempt, background, worker
from radar_hooks.hooks.prompt import fresh
from radar_hooks.hooks.run import Run


@pytest.fixture
def steps(machine, monkeypatch):
    """Return a function that answers a prompt, and lists what happened in its order."""
    for name, value in machine.env.items():
        monkeypatch.setenv(name, value)
    happened = []
    monkeypatch.setattr(background, "refresh", lambda root: happened.append("refresh"))
    data = json.dumps({"prompt": NAS_PROMPT, "cwd": str(machine.project)}).encode()

    def answer(path):
        run = Run("claude", "UserPromptSubmit", time.monotonic(), path)
        worker.answer(run, data, lambda kind, _: happened.append(kind))
        return happened[1:]

    return answer


def test_only_a_cold_front_waits_for_the_start_of_a_refresh(steps):
    assert steps("cold") == [attempt.REPLY, "refresh", attempt.DONE]
    assert steps("warm")[-3:] == [attempt.REPLY, attempt.DONE, "refresh"]


def test_a_failed_recall_still_starts_it(steps, monkeypatch):
    def fail(*_):
        raise Refused("no index", "Wait.")

    monkeypatch.setattr(fresh, "index", fail)
    assert steps("warm") == [attempt.DONE, "refresh"]
