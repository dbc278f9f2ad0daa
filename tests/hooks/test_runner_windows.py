import json
import time

from support.machine import write_notes

from radar_hooks.core.settings import config
from radar_hooks.hooks import runner_windows


def test_a_started_worker_gets_config_job_and_input(vault):
    """Only Windows starts its worker this way, but the exchange works on any system."""
    write_notes(vault, {".radar/vault.toml": ""})
    settings = config.complete({"vault": str(vault)})
    job = {"host": "claude", "kind": "pre-tool", "probe": True, "environment": {"V": str(vault)}}
    payload = {"tool_name": "Bash", "tool_input": {"command": 'rm "$V/dev/api.md"'}}
    received = bytearray()
    deadline = time.monotonic() + 60
    data = json.dumps(payload).encode()
    assert runner_windows.run_worker(settings, job, data, deadline, received) == ""
    assert json.loads(received)["outcome"] == "denied"
