from support.tools import in_process, logged_bugs

from radar_hooks.operations import projects
from radar_hooks.setup.jobs import run, status


def test_a_bug_in_a_job_is_recorded_and_leaves_a_traceback(vault, tmp_path, monkeypatch):
    context = in_process(vault, tmp_path, monkeypatch)
    monkeypatch.setattr(projects, "sync", lambda context: 1 / 0)
    run.run(context, "sync")
    (job,) = status.status({"jobs": ["sync"], "since": 0}, 0)
    assert job["ok"] is False
    assert "ZeroDivisionError" in job["detail"]
    assert "in _sync" in logged_bugs()
