"""The real hosts from npm, run against a mock model in a network namespace with only loopback.

Run as a script, this is the part inside the namespace: it reads a job as JSON and prints what the
mock received.
"""

import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

MODULES = Path(__file__).resolve().parents[2] / ".clients" / "node_modules"
PROGRAMS = {
    "claude": "@anthropic-ai/claude-code-linux-*/claude",
    "codex": "@openai/codex-linux-*/vendor/*/bin/codex",
    "gemini": "@google/gemini-cli/bundle/gemini.js",
}
CODEX_FEATURES = (
    "plugins remote_plugin apps daemon_auto_start daemon_updates in_app_updates "
    "api_key_model_discovery"
)
OFFLINE_SETTINGS = {
    "codex": (
        ".codex/config.toml",
        '# mine\nmodel = "gpt-5.5"\ncheck_for_update_on_startup = false\n'
        "analytics = { enabled = false }\n"
        'otel = { metrics_exporter = "none" }\n\n[features]\nunbounded_connection_retries = false\n'
        + "".join(f"{feature} = false\n" for feature in CODEX_FEATURES.split()),
    ),
    "gemini": (
        ".gemini/settings.json",
        '{\n  // mine\n  "security": {"auth": {"selectedType": "gemini-api-key"}},\n'
        '  "privacy": {"usageStatisticsEnabled": false} /* also mine */\n}\n',
    ),
}
OFFLINE = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "sh",
]
QUIET = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC DISABLE_TELEMETRY DISABLE_ERROR_REPORTING "
    "DISABLE_AUTOUPDATER CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL"
)
LIST_HOOKS = """
import json, pathlib
from radar_hooks.hosts.codex.checks import list_hooks
print(json.dumps(list_hooks(pathlib.Path.cwd())))
"""


class Client:
    def __init__(self, machine, name):
        import pytest

        program = next(MODULES.glob(PROGRAMS[name]), None)
        if not program:
            pytest.skip(f"{name} is not installed in .clients; .ci/run installs it")
        if (
            not shutil.which("unshare")
            or subprocess.run([*OFFLINE, "true"], capture_output=True).returncode
        ):
            pytest.skip("no network namespace can be made here")
        self.machine, self.name = machine, name
        scratch, programs = machine.home / "tmp", machine.home / "bin"
        scratch.mkdir(exist_ok=True)
        programs.mkdir(exist_ok=True)
        (programs / name).symlink_to(program)
        if name in OFFLINE_SETTINGS:
            path, content = OFFLINE_SETTINGS[name]
            (machine.home / path).parent.mkdir()
            (machine.home / path).write_text(content)
        if name == "gemini":
            (programs / "node").symlink_to(shutil.which("node"))
        self.env = (
            machine.env | {"GEMINI_FORCE_FILE_STORAGE": "true"} | dict.fromkeys(QUIET.split(), "1")
        )
        self.env |= {
            "PATH": f"{programs}:{machine.env['PATH']}:/usr/sbin:/sbin",
            "SHELL": "/bin/bash",
        }
        self.env |= dict.fromkeys(("TMPDIR", "XDG_RUNTIME_DIR", "CLAUDE_CODE_TMPDIR"), str(scratch))

    def offline(self, *argv, stdin=""):
        return subprocess.run(
            [*OFFLINE, *map(str, argv)],
            input=stdin,
            env=self.env,
            cwd=self.machine.project,
            capture_output=True,
            text=True,
            timeout=150,
            start_new_session=True,
        )

    def requests(self, prompt, script=(), options=(), headless=()):
        """Return the model's requests as JSON text. `headless` replaces the usual arguments."""
        job = {
            "name": self.name,
            "prompt": prompt,
            "script": script,
            "options": list(map(str, options)),
        }
        job["headless"] = headless
        done = self.offline(sys.executable, __file__, stdin=json.dumps(job))
        assert done.returncode == 0, done.stderr
        print(done.stderr)
        return [json.dumps(body, ensure_ascii=False) for body in json.loads(done.stdout)]


def trust(codex):
    """What /hooks does."""
    with (codex.machine.home / ".codex/config.toml").open("a") as config:
        for hook in json.loads(codex.offline(sys.executable, "-c", LIST_HOOKS).stdout):
            key = json.dumps(hook["key"], ensure_ascii=False)
            config.write(f'\n[hooks.state.{key}]\ntrusted_hash = "{hook["currentHash"]}"\n')


def _claude(url, prompt):
    env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy", "CLAUDE_CODE_MAX_RETRIES": "0"}
    return [
        "claude",
        "-p",
        prompt,
        "--permission-mode",
        "acceptEdits",
        "--allowedTools",
        "Bash,mcp__radar,mcp__plugin_radar-hooks_radar",
    ], env


def _codex(url, prompt):
    provider = (
        f'model_providers.mock={{name="mock", base_url="{url}/v1", '
        'env_key="MOCK_KEY", wire_api="responses"}'
    )
    options = [
        "--skip-git-repo-check",
        "-s",
        "danger-full-access",
        "-c",
        'model_provider="mock"',
        "-c",
        provider,
    ]
    return ["codex", "exec", *options, prompt], {"MOCK_KEY": "dummy"}


def _gemini(url, prompt):
    env = {
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }
    return ["gemini", "-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", prompt], env


def _to_the_mock(name, argv):
    """Those of the usual arguments that choose the model."""
    flag = {"codex": "-c", "gemini": "-m"}.get(name)
    return [word for pair in itertools.pairwise(argv) if pair[0] == flag for word in pair]


def _inside(job):
    from radar_hooks import hosts
    from radar_hooks.doctor.mock_model import MockModel
    from radar_hooks.hosts.client_setup import ToolCall

    script = [step if isinstance(step, str) else ToolCall(*step) for step in job["script"]]
    with MockModel(hosts.load(job["name"]).client, script) as model:
        argv, env = {"claude": _claude, "codex": _codex, "gemini": _gemini}[job["name"]](
            model.url, job["prompt"]
        )
        stdin = ""
        if job["headless"]:
            argv = [job["name"], *job["headless"], *_to_the_mock(job["name"], argv)]
            stdin = job["prompt"]
        subprocess.run(
            argv + job["options"],
            env=os.environ | env,
            input=stdin.encode(),
            stdout=sys.stderr,
            timeout=120,
        )
    json.dump(model.requests, sys.stdout)


if __name__ == "__main__":
    _inside(json.load(sys.stdin))
