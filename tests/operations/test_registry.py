import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import radar_hooks
from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.operations import registry
from radar_hooks.operations.delivery import dispatch
from radar_hooks.operations.perform import perform
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing.writer import Writer

AGENT = Actor("agent", "alpha")


def printed_by(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_every_declared_operation_is_found_under_a_name_of_its_own():
    sources = Path(radar_hooks.__file__).parent.rglob("*.py")
    declared = sum(path.read_text(encoding="utf-8").count("\n@operation(") for path in sources)
    found = printed_by("import radar_hooks.operations.registry as r; print(*r.every_operation())")
    assert len(found) == declared


def test_a_record_names_only_parameters_that_its_function_has():
    for name, operation in registry.every_operation().items():
        named = {*operation.notes, *operation.paths, *operation.sources}
        if operation.sets:
            named.update(operation.sets.named_by)
        assert named <= set(inspect.signature(operation.function).parameters), name


def test_a_caller_loads_no_feature_and_no_http_library():
    loaded = printed_by("import sys, radar_hooks.operations.perform; print(*sys.modules)")
    assert "httpx2" not in loaded
    for feature in ("knowledge.notes", "knowledge.review", "knowledge.capture", "handover"):
        assert f"radar_hooks.{feature}" not in loaded


@pytest.mark.parametrize(
    "name", ["redact", "decide", "confirm", "confirm_statement", "unconfirm", "unconfirm_statement"]
)
def test_an_agent_cannot_run_what_is_for_people(name):
    with pytest.raises(Refused, match="only a person can"):
        registry.find(name)(Writer(Context.of("", AGENT), 0, ""))


def test_only_the_arguments_that_were_passed_are_sent(monkeypatch):
    monkeypatch.setattr(dispatch, "carry_out", lambda context, request: request.arguments)
    sent = perform(Context.of("/vault", AGENT), registry.find("append"), "nas", text="More")
    assert sent == {"note": "nas", "text": "More"}
