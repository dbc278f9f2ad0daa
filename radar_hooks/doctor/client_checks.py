"""Drive the real host against a mock model, and look for the note in what it sends."""

import json
import os
import shutil
import tempfile
import uuid
from typing import Any

from radar_hooks.base import local
from radar_hooks.base.errors import RadarError
from radar_hooks.doctor import probe
from radar_hooks.doctor.check import Check
from radar_hooks.doctor.mock_model import MockModel
from radar_hooks.events.front import PROBE_VARIABLE
from radar_hooks.hosts.table import Host

_PATIENCE = 60
Launch = tuple[list[str], dict[str, str]]


def _claude(host: Host, url: str, prompt: str, folder: str) -> Launch:
    env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_AUTH_TOKEN": ""}
    env |= {f"CLAUDE_CODE_USE_{cloud}": "" for cloud in ("BEDROCK", "VERTEX", "FOUNDRY")}
    env |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_MAX_RETRIES": "0"}
    # An `env` block in the user's settings would beat our environment; only --settings beats that.
    settings = json.dumps({"env": env})
    return ["-p", prompt, "--no-session-persistence", "--strict-mcp-config", "--settings", settings], env


def _codex(host: Host, url: str, prompt: str, folder: str) -> Launch:
    provider = (
        f'{{name="mock", base_url="{url}/v1", env_key="RADAR_MOCK_KEY", wire_api="responses", request_max_retries=0}}'
    )
    options = ["-c", 'model_provider="radar_mock"', "-c", f"model_providers.radar_mock={provider}"]
    return ["exec", "--skip-git-repo-check", "--ephemeral", *options, prompt], {"RADAR_MOCK_KEY": "dummy"}


def _gemini(host: Host, url: str, prompt: str, folder: str) -> Launch:
    # The folder's own settings beat the user's, whose sign-in would send the probe to the real service.
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    local.write_json(os.path.join(folder, ".gemini", "settings.json"), settings)
    env = {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    return ["-m", "gemini-2.5-flash", "-p", prompt], env


_LAUNCHES = {"claude": _claude, "codex": _codex, "gemini": _gemini}


def examine(host: Host, sample: dict[str, Any]) -> Check:
    name = f"{host.name} client"
    if host.name not in _LAUNCHES:
        return Check(name, False, f"there is no mock model for {host.title}", "Leave out --client.")
    if not (program := shutil.which(host.name)):
        return Check(name, False, f"`{host.name}` is not on the PATH", f"Install {host.title}, or leave out --client.")
    token = str(uuid.uuid4())
    with MockModel() as model, tempfile.TemporaryDirectory(prefix="radar-doctor-", ignore_cleanup_errors=True) as cwd:
        args, env = _LAUNCHES[host.name](host, model.url, sample["prompt"], cwd)
        try:
            _, out, err = probe.run_bounded(
                [program, *args],
                b"",
                {**os.environ, **env, "NO_PROXY": "127.0.0.1", PROBE_VARIABLE: token},
                cwd,
                _PATIENCE,
            )
        except RadarError as error:
            return Check.failed(name, error)
    ran = probe.take_outcome(token)
    said = err or out.decode(errors="replace").strip()[-300:]
    if model.received(f"- {sample['path']}:"):
        return Check(name, True, f"{host.title} sent {sample['path']} to the model")
    if not model.requests:
        return Check(name, False, f"{host.title} sent no request: {said}", f"Check that `{host.name}` starts.")
    detail = f"the model request lacks {sample['path']}; the hooks {'ran' if ran else 'did not run'}. {err}"
    return Check(name, False, detail.strip(), f"See the other checks, and the warnings that `{host.name}` prints.")
