"""Drive the real host against a mock model, and look for the note in what it sends."""

import os
import shutil
import tempfile
import uuid
from typing import Any

from radar_hooks.base import local
from radar_hooks.base.check import Check
from radar_hooks.base.errors import RadarError
from radar_hooks.doctor import client_environment, probe
from radar_hooks.doctor.mock_model import MockModel
from radar_hooks.events.front import PROBE_VARIABLE
from radar_hooks.hosts.claude import plugin
from radar_hooks.hosts.settings_file import SettingsFile
from radar_hooks.hosts.spec import Host

_PATIENCE = 60
Launch = tuple[list[str], dict[str, str]]


def _claude(host: Host, url: str, folder: str) -> Launch:
    # The settings' `env` block would beat our environment, so the client gets a cleaned copy of
    # them, in a folder that holds no login either.
    client_environment.refuse_managed_provider()
    own_folder = os.path.join(folder, "claude")
    settings = client_environment.claude_settings(SettingsFile(host.hooks_file).values)
    local.write_json(os.path.join(own_folder, host.hooks_file_name), settings)
    env = {
        host.folder_variable: own_folder,
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
    }
    args = ["-p", "--no-session-persistence", "--strict-mcp-config", "--setting-sources", "user"]
    plugin_folder = plugin.root()
    if plugin_folder:
        args += ["--plugin-dir", str(plugin_folder)]
    return args, env


def _codex(host: Host, url: str, folder: str) -> Launch:
    provider = f'{{name="mock", base_url="{url}/v1", env_key="RADAR_MOCK_KEY", wire_api="responses", request_max_retries=0}}'
    options = ["-c", 'model_provider="radar_mock"', "-c", f"model_providers.radar_mock={provider}"]
    return ["exec", "--skip-git-repo-check", "--ephemeral", *options, "-"], {
        "RADAR_MOCK_KEY": "dummy"
    }


def _gemini(host: Host, url: str, folder: str) -> Launch:
    # The folder's own settings beat the user's, whose sign-in would send the probe to the real service.
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    local.write_json(os.path.join(folder, ".gemini", "settings.json"), settings)
    # Gemini loads the first such file that it finds, and the user's may name a provider.
    local.write_bytes(os.path.join(folder, ".gemini", ".env"), b"")
    env = {
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }
    return ["-m", "gemini-2.5-flash"], env


_LAUNCHES = {"claude": _claude, "codex": _codex, "gemini": _gemini}


def examine(host: Host, sample: dict[str, Any]) -> Check:
    name = f"{host.name} client"
    if host.name not in _LAUNCHES:
        return Check(name, False, f"there is no mock model for {host.title}", "Leave out --client.")
    if not (program := shutil.which(host.name)):
        return Check(
            name,
            False,
            f"`{host.name}` is not on the PATH",
            f"Install {host.title}, or leave out --client.",
        )
    token = str(uuid.uuid4())
    with (
        MockModel() as model,
        tempfile.TemporaryDirectory(prefix="radar-doctor-", ignore_cleanup_errors=True) as cwd,
    ):
        try:
            args, own = _LAUNCHES[host.name](host, model.url, cwd)
            env = {**client_environment.inherited(host), **own}
            env |= {"NO_PROXY": "127.0.0.1", PROBE_VARIABLE: token}
            # A note's words go by stdin: on Windows the program may be a .cmd file, whose
            # arguments cmd.exe reads as commands.
            prompt = sample["prompt"].encode()
            _, out, err = probe.run_bounded([program, *args], prompt, env, cwd, _PATIENCE)
        except RadarError as error:
            return Check.failed(name, error)
    ran = probe.take_outcome(token)
    said = err or out.decode(errors="replace").strip()[-300:]
    if model.received(f"- {sample['path']}:"):
        return Check(name, True, f"{host.title} sent {sample['path']} to the model")
    if not model.requests:
        return Check(
            name,
            False,
            f"{host.title} sent no request: {said}",
            f"Check that `{host.name}` starts.",
        )
    detail = f"the model request lacks {sample['path']}; the hooks {'ran' if ran else 'did not run'}. {err}"
    return Check(
        name,
        False,
        detail.strip(),
        f"See the other checks, and the warnings that `{host.name}` prints.",
    )
