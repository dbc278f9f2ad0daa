"""Scheduling on macOS, against a stand-in for launchctl."""

import os

import pytest

from radar_hooks.core.errors import RadarError
from radar_hooks.core.settings import config
from radar_hooks.setup.jobs import schedule, status
from radar_hooks.vault.context import Context

pytestmark = pytest.mark.skipif(os.name == "nt", reason="launchd names the user by number")


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(schedule, "_TRIAL_SECONDS", 0)
    config.save({"vault": str(tmp_path)})

    def run(result):
        def launchctl(argv, dry_run):
            if argv[1] == "kickstart" and result:
                status.record("index", *result, now=1)
            return " ".join(argv[1:3])

        monkeypatch.setattr(schedule, "_run", launchctl)
        steps = schedule.install(Context.load().config, ("index",), "", "launchd", dry_run=False)[
            "steps"
        ]
        return [step for step in steps if "gui/" in step]

    return run


def test_a_job_is_enabled_bootstrapped_and_tried(install):
    domain = f"gui/{os.getuid()}"
    service = f"{domain}/radar-hooks.index"
    steps = [f"enable {service}", f"bootstrap {domain}", f"kickstart {service}"]
    assert install((True, "3 notes")) == steps
    assert install((True, "3 notes")) == [f"bootout {service}", *steps]


@pytest.mark.parametrize(
    ("result", "said"), [((False, "not permitted"), "not permitted"), (None, "no result")]
)
def test_a_job_that_cannot_read_the_vault_is_no_success(install, result, said):
    status.record("index", True, "from an earlier run", now=0)
    with pytest.raises(RadarError, match=said) as caught:
        install(result)
    assert "Full Disk Access" in caught.value.fix
