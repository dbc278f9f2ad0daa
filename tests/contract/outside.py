"""The ways in which others reach a build: its command, MCP over stdio, and HTTP on loopback."""

import contextlib
import http.client
import json
import socket
import subprocess
from pathlib import Path

from support.machine import Machine, wait_for

HOSTS = ("claude", "codex", "gemini")
ALL_HOSTS = [word for host in HOSTS for word in ("--host", host)]
_NEVER_REAL = ("systemctl", "crontab", "launchctl", "schtasks", *HOSTS)


def new_machine(home, name, cli, kind=Machine):
    """Make a machine on which no real scheduler or agent client can be reached."""
    machine = kind(home, name, cli)
    stubs = home / "stubs"
    stubs.mkdir()
    for program in _NEVER_REAL:
        (stubs / program).write_text("#!/bin/sh\nexit 1\n")
        (stubs / program).chmod(0o755)
    machine.env["PATH"] = f"{stubs}:{cli.parent}:/usr/bin:/bin"
    return machine


def python_of(machine):
    """The interpreter as the build names it in what it installs."""
    first, second = machine.cli.read_text().splitlines()[:2]
    if first == "#!/bin/sh":  # how installers start a script whose path is long or holds a space
        return second.removeprefix("'''exec' ").partition(' "$0"')[0].strip("'\"")
    return first.removeprefix("#!")


def command_tree(machine):
    argv = [python_of(machine), "-I", Path(__file__).with_name("command_tree.py")]
    return json.loads(subprocess.check_output(argv, env=machine.env, cwd=machine.project))


@contextlib.contextmanager
def mcp_session(machine, argv):
    """Yield a function that sends one request and returns its result."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        argv, stdin=pipe, stdout=pipe, env=machine.env, cwd=machine.project
    ) as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()

        def ask(method, **params):
            send(id=1, method=method, params=params)
            for line in server.stdout:
                message = json.loads(line)
                if "method" not in message:
                    assert "result" in message, message
                    return message["result"]
            raise AssertionError(f"the server ended without answering {method}")

        try:
            client = {"name": "contract", "version": "1"}
            ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
            send(method="notifications/initialized")
            yield ask
        finally:
            server.terminate()


class Service:
    """The write service of one machine, as a context manager."""

    def __init__(self, machine):
        self.machine = machine
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        self.token = self.machine.json("token", "add", "laptop")["token"]
        argv = [self.machine.cli, "serve", "--port", str(self.port), "--rate", "1000"]
        self.process = subprocess.Popen(argv, env=self.machine.env, cwd=self.machine.home)
        try:
            wait_for(self._listening, 120)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()

    def _listening(self):
        assert self.process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def call(self, path, body=None, with_token=True):
        """POST the body, or GET if there is none. Returns the status and the answer."""
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        if with_token:
            headers["Authorization"] = f"Bearer {self.token}"
        with contextlib.closing(
            http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        ) as connection:
            if body is None:
                connection.request("GET", path, headers=headers)
            else:
                connection.request("POST", path, json.dumps(body), headers)
            response = connection.getresponse()
            data = response.read()
        assert response.headers.get_content_type() == "application/json", (
            path,
            response.status,
            data,
        )
        return response.status, json.loads(data)
