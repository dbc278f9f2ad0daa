"""A throwaway machine, driven through the installed command as people and hosts drive it."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
import uuid
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
CLI = Path(sys.executable).with_name("radar-hooks.exe" if os.name == "nt" else "radar-hooks")
NOTES = {
    "infra/nas-export.md": "# NAS export\n\nHistory.\n\n"
    "/srv/media is mounted by NFS 4.1 through /etc/fstab.\n",
    "infra/drucker.md": "# Drucker\n\nDer Drucker im Büro braucht den Treiber brlaser.\n",
    "infra/sicherung.md": "# Sicherung\n\nDas Netzlaufwerk wird jede Nacht mit restic gesichert.\n",
    "dev/api.md": "# User API\n\n`getUserId` throws E_ACCES when the session cookie has expired.\n",
    "dev/upgrade.md": "# Grafana upgrade\n\n"
    "Grafana runs in version 1.9.7 since the dashboards were migrated.\n",
}
NAS_PROMPT = "hey, could you tell me how /srv/media is mounted on the NAS?"


def write_notes(folder, notes):
    for name, content in notes.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def wait_for(condition, seconds=30):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "the condition never came true"
        time.sleep(0.05)
    return result


def context_of(done):
    assert (done.returncode, done.stderr) == (0, b"")
    return (
        json.loads(done.stdout).get("hookSpecificOutput", {}).get("additionalContext", "")
        if done.stdout
        else ""
    )


def paths_in(context):
    return re.findall(r"^- (.+?\.md):\d+ ", context, re.MULTILINE | re.IGNORECASE)


class Machine:
    """Each command and each hook is a real process."""

    def __init__(self, home, name, cli=CLI):
        self.home, self.cli = home, cli
        self.project = home / "project"
        self.project.mkdir(parents=True)
        self.settings = home / ".claude" / "settings.json"
        self.config = home / ".config" / "radar-hooks" / "config.json"
        self.cache = home / ".cache" / "radar-hooks"
        self.state = home / ".local" / "state" / "radar-hooks"
        self.env = {
            "HOME": str(home),
            "PATH": f"{CLI.parent}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "RADAR_MACHINE": name,
            "RADAR_COLD": "1",
        }
        if os.name == "nt":
            self.env |= {
                key: os.environ[key]
                for key in ("SYSTEMROOT", "PATH", "PATHEXT", "TEMP")
                if key in os.environ
            }
            folders = {"CONFIG": ".config", "CACHE": ".cache", "STATE": ".local/state"}
            self.env |= {f"XDG_{kind}_HOME": str(home / folder) for kind, folder in folders.items()}
            self.env["USERPROFILE"] = str(home)

    def run(self, *args, stdin="", code=0, env=None):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        done = self._command(args, data, {**self.env, **(env or {})})
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert code is None or done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def _command(self, args, stdin, env):
        return subprocess.run(
            [str(self.cli), *map(str, args)],
            input=stdin,
            env=env,
            cwd=self.project,
            capture_output=True,
            timeout=120,
            start_new_session=True,  # no controlling terminal, wherever the tests are started
        )

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def as_person(self, *args, stdin=None, keys="", code=0, env=None):
        """Run a command with a controlling terminal. Returns what the terminal showed."""
        env = {**self.env, "USER": "owner", "TERM": "xterm", "COLUMNS": "120", **(env or {})}
        data = None if stdin is None else stdin.encode()
        done = self._command_at_terminal(args, data, env, keys)
        assert done.returncode == code, done.stdout.decode()
        return done.stdout.decode().replace("\r\n", "\n")

    def _command_at_terminal(self, args, stdin, env, keys):
        if os.name == "nt":
            import pytest

            pytest.skip("needs a pseudo-terminal")
        ours, theirs = os.openpty()
        attach = "import fcntl, os, sys, termios; fcntl.ioctl(1, termios.TIOCSCTTY, 0); "
        attach += "os.execv(sys.argv[1], sys.argv[1:])"
        child = subprocess.Popen(
            [sys.executable, "-c", attach, self.cli, *map(str, args)],
            stdin=theirs if stdin is None else subprocess.PIPE,
            stdout=theirs,
            stderr=theirs,
            env=env,
            cwd=self.project,
            start_new_session=True,
        )
        os.close(theirs)
        if stdin is not None:
            child.stdin.write(stdin)
            child.stdin.close()
        shown, keys = b"", list(keys)
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 65536):
                shown += chunk
                if keys and shown.endswith(b"? "):
                    time.sleep(0.2)  # switching to raw mode drops what was typed before
                    os.write(ours, keys.pop(0).encode())
        os.close(ours)
        return subprocess.CompletedProcess(args, child.wait(60), shown)

    def add(self, title, text, *options, kind="durable"):
        return self.json("add", title, "--kind", kind, *options, stdin=text)["path"]

    def allow_time(self):
        """For tests whose subject is not the deadline: a busy machine must not miss it."""
        stored = json.loads(self.config.read_bytes()) if self.config.exists() else {}
        self.config.parent.mkdir(parents=True, exist_ok=True)
        self.config.write_text(json.dumps({**stored, "deadline_ms": 8000}))

    def install(self, vault, *options):
        self.allow_time()
        return self.run("install", "--vault", vault, "--host", "claude", *options)

    def use_default_deadlines(self):
        """Undo what `install` raised, for tests whose subject is a deadline."""
        stored = json.loads(self.config.read_bytes())
        del stored["deadline_ms"]
        self.config.write_text(json.dumps(stored))

    def search(self, query, *options):
        return [hit["path"] for hit in self.json("search", query, *options)["hits"]]

    def argv(self, event):
        handler = json.loads(self.settings.read_bytes())["hooks"][event][-1]["hooks"][-1]
        return [handler["command"], *handler["args"]]

    def hook(self, event, raw=None, **fields):
        payload = {
            "session_id": str(uuid.uuid4()),
            "cwd": str(self.project),
            "hook_event_name": event,
            **fields,
        }
        data = json.dumps(payload, ensure_ascii=False).encode() if raw is None else raw
        return self.run_hook(self.argv(event), data)

    def run_hook(self, argv, stdin):
        return subprocess.run(
            argv, input=stdin, env=self.env, cwd=self.project, capture_output=True, timeout=60
        )

    def hook_of(self, host, event, **fields):
        """The context that another host's hook gives."""
        argv = [*self.argv("SessionStart")[:4], host, event]
        payload = {
            "session_id": "one",
            "cwd": str(self.project),
            "hook_event_name": event,
            **fields,
        }
        return context_of(self.run_hook(argv, json.dumps(payload).encode()))

    def ask(self, prompt, **fields):
        return context_of(self.hook("UserPromptSubmit", prompt=prompt, **fields))

    def briefing(self, **fields):
        return context_of(self.hook("SessionStart", **{"source": "startup", **fields}))

    def last_outcome(self):
        return [
            entry["outcome"] for entry in self.json("log")["entries"] if entry["event"] == "prompt"
        ][-1]

    def failed_checks(self, *options, **more):
        result = self.json("doctor", *options, code=1, **more)
        failed = [check for check in result["checks"] if not check["ok"]]
        assert not result["ok"] and all(check["fix"] for check in failed)
        return " | ".join(f"{check['name']}: {check['detail']}" for check in failed)

    def processes(self):
        """Ids of the live processes that were started with this machine's home."""
        if sys.platform != "linux":
            import psutil

            name = "USERPROFILE" if os.name == "nt" else "HOME"
            everyone = psutil.process_iter(["environ"])
            return [
                one.pid
                for one in everyone
                if (one.info["environ"] or {}).get(name) == str(self.home)
            ]
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                if f"HOME={self.home}".encode() in (entry / "environ").read_bytes().split(b"\0"):
                    found.append(int(entry.name))
            except OSError:
                continue
        return found

    def settle(self):
        """End the servers, which leave when their files are gone, and wait for detached work."""

        def is_settled():
            shutil.rmtree(self.state / "runtime", ignore_errors=True)
            return not self.processes()

        wait_for(is_settled, 60)


class InProcessMachine(Machine):
    """Commands and hooks run in the test's process, and background work is done on return."""

    def use_default_deadlines(self):
        raise AssertionError("no deadline holds in process: mark the test `processes`")

    def _command(self, args, stdin, env):
        from support import in_process

        return in_process.command(args, stdin, env, self.project)

    def _command_at_terminal(self, args, stdin, env, keys):
        from support import in_process

        if keys:  # single keys are read from the terminal itself
            return super()._command_at_terminal(args, stdin, env, keys)
        return in_process.command(args, stdin, env, self.project, terminal=True)

    def run_hook(self, argv, stdin):
        from support import in_process

        return in_process.hook(argv[4:], stdin, self.env, self.project)
