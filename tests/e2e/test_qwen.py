"""What the shared suite does not ask of the real Qwen Code."""

import sys

import pytest
from support.clients import Client

pytestmark = pytest.mark.clients
# A second mock stands for the person's provider, in their settings and in their `.env`.
DOCTOR_BESIDE_A_PROVIDER = """
import json, pathlib, subprocess
from radar_hooks import hosts
from radar_hooks.setup.doctor.mock_model import MockModel
from radar_hooks.hosts.settings.settings_file import SettingsFile

spec = hosts.load("qwen")
with MockModel(spec.client) as theirs:
    values = SettingsFile(spec.hooks_file, comments=True).values
    provider = {"id": "mock", "baseUrl": theirs.url, "envKey": "THEIR_KEY"}
    values |= {"modelProviders": {"openai": [provider]}, "env": {"THEIR_KEY": "dummy"}}
    spec.hooks_file.write_text(json.dumps(values))
    variables = f"OPENAI_BASE_URL={theirs.url}\\nHTTP_PROXY={theirs.url}\\n"
    (spec.folder / ".env").write_text(variables)
    subprocess.run(["radar-hooks", "doctor", "--client"], check=True)
assert not theirs.requests
"""


@pytest.fixture
def qwen(fresh_machine, vault):
    client = Client(fresh_machine, "qwen")
    client.install(vault)
    return client


def test_doctor_does_not_reach_the_persons_provider(qwen):
    done = qwen.offline(sys.executable, "-c", DOCTOR_BESIDE_A_PROVIDER)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Qwen Code sent " in done.stdout


def test_a_vault_with_parentheses_in_its_path_is_read_unasked(fresh_machine, vault):
    vault = vault.rename(vault.with_name("Dropbox (Personal)"))
    (vault / "a.md").write_text("# A\nwombat\n")
    qwen = Client(fresh_machine, "qwen")
    qwen.install(vault)
    script = [qwen.driver.read(vault, "a.md")]
    assert "wombat" in qwen.requests("go", script, arguments=qwen.driver.default)[-1]
