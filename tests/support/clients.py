"""The real hosts from npm, run against a mock model in a network namespace with only loopback."""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from radar_hooks import hosts
from radar_hooks.hosts.client_setup import ToolCall
from radar_hooks.setup.doctor.mock_model import MockModel
from support import drivers
from support.machine import REPOSITORY, write_notes

CLIENTS = REPOSITORY / ".clients"
OFFLINE = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "sh",
]
# CI sets it, since a skipped test there would look like a passed one.
REQUIRED = "PYTEST_CLIENTS_REQUIRED"
_INSIDE = (
    f"import sys; sys.path.insert(0, {str(REPOSITORY / 'tests')!r}); "
    "from support.clients import converse; converse()"
)


def package_of(name):
    """Return the npm package and version that CI installs for the host."""
    lines = (REPOSITORY / ".ci/clients.txt").read_text().splitlines()
    return dict(line.split() for line in lines)[name]


def _unavailable(name, reason):
    import pytest

    if "-x64@" in package_of(name) and platform.machine() != "x86_64":
        pytest.skip(f"we know no build of {name} for this processor")
    if os.environ.get(REQUIRED):
        pytest.fail(reason)
    pytest.skip(reason)


def _node():
    own = CLIENTS / "node" / "bin" / "node"
    if own.exists():
        return own
    return shutil.which("node")


class Client:
    def __init__(self, machine, name):
        self.machine = machine
        self.name = name
        self.spec = hosts.load(name)
        self.driver = drivers.load(name)
        program = next((CLIENTS / "node_modules").glob(self.driver.program), None)
        if not program:
            _unavailable(name, f"{name} is not installed in .clients; .ci/run installs it")
        if (
            not shutil.which("unshare")
            or subprocess.run([*OFFLINE, "true"], capture_output=True).returncode
        ):
            _unavailable(name, "no network namespace can be made here")
        scratch = machine.home / "tmp"
        programs = machine.home / "bin"
        scratch.mkdir(exist_ok=True)
        programs.mkdir(exist_ok=True)
        (programs / self.spec.program).symlink_to(program)
        if _node() and not (programs / "node").exists():
            (programs / "node").symlink_to(_node())
        for path, content in self.driver.settings().items():
            if not (machine.home / path).exists():
                write_notes(machine.home, {path: content})
        self.env = {
            **machine.env,
            "PATH": f"{programs}:{machine.env['PATH']}:/usr/sbin:/sbin",
            "SHELL": "/bin/bash",
            "TMPDIR": str(scratch),
            "XDG_RUNTIME_DIR": str(scratch),
            "NODE_COMPILE_CACHE": str(CLIENTS / "compiled"),  # spares each launch the parsing
            **self.driver.variables(machine.home),
        }

    def install(self, vault):
        self.machine.allow_time()
        self.machine.run("install", "--vault", vault, "--host", self.name)
        self.driver.after_install(self)

    def offline(self, *argv, stdin=""):
        return subprocess.run(
            [*OFFLINE, *map(str, argv)],
            input=stdin,
            env=self.env,
            cwd=self.machine.project,
            capture_output=True,
            text=True,
            timeout=200,
            start_new_session=True,
        )

    def requests(self, prompt, script=(), options=(), arguments=None):
        """Return the model's requests as JSON text. `arguments` replace the permissive ones."""
        if arguments is None:
            arguments = self.driver.permissive
        job = {
            "name": self.name,
            "prompt": prompt,
            "script": script,
            "arguments": [*arguments, *map(str, options)],
        }
        done = self.offline(sys.executable, "-c", _INSIDE, stdin=json.dumps(job))
        assert done.returncode == 0, done.stderr
        print(done.stderr)
        return [json.dumps(body, ensure_ascii=False) for body in json.loads(done.stdout)]

    def turns(self, prompt, script=(), options=(), arguments=None):
        """Return what the agent's model was sent: before the first tool call, and after each."""
        requests = self.requests(prompt, script, options, arguments)
        with_tools = [request for request in requests if json.loads(request).get("tools")]
        # Some hosts go on after the answer, for instance to write their own memory.
        assert len(with_tools) > len(script)
        return with_tools[: len(script) + 1]


def converse():
    """Inside the namespace: read a job as JSON, and print what the mock received."""
    job = json.load(sys.stdin)
    spec = hosts.load(job["name"])
    driver = drivers.load(job["name"])
    script = [step if isinstance(step, str) else ToolCall(*step) for step in job["script"]]
    with MockModel(spec.client, script) as model:
        mock = driver.to_mock(model.url, Path.home())
        argv = [spec.program, *job["arguments"], *mock.arguments]
        stdin = job["prompt"]
        if driver.prompt_option:
            argv += [driver.prompt_option, job["prompt"]]
            stdin = ""
        subprocess.run(
            argv,
            env=os.environ | mock.variables,
            input=stdin.encode(),
            stdout=sys.stderr,
            timeout=180,
        )
    json.dump(model.requests, sys.stdout)
