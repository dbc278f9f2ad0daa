"""Run git in a clone that we commit to. It never asks anybody anything."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from contextlib import AbstractContextManager

from radar_hooks.core.errors import RadarError
from radar_hooks.core.git import worktrees
from radar_hooks.core.store import kinds

_PATIENCE = 120
_SETTINGS = (
    "core.fsmonitor=",
    "core.safecrlf=false",
    "credential.interactive=false",
    "log.showSignature=false",
    "merge.directoryRenames=false",  # emptying the inbox does not rename it
)
_SILENCE = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS": "false",
    "SSH_ASKPASS_REQUIRE": "never",
}
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}


class Stopped(RadarError):
    """Sharing cannot go on for now. Nothing is lost or half done."""

    outcome = "git-stopped"


class Clone:
    """Git names files from the repository's top, and the vault may lie below that."""

    def __init__(self, root: str, top: str) -> None:
        self.root = root
        self.top = top
        below = os.path.relpath(os.path.realpath(root), top).replace(os.sep, "/")
        self.prefix = "" if below == "." else f"{below}/"
        self.pathspec = f":(literal){below}"
        self.folder = worktrees.git_folder(top)

    @classmethod
    def around(cls, root: str) -> Clone | None:
        if kinds.is_copy(root):  # the service keeps it up to date, wherever our state folder lies
            return None
        top = worktrees.repository_of(os.path.realpath(root))
        return cls(root, top) if top else None

    def attempt(
        self,
        *args: str,
        stdin: bytes = b"",
        env: dict[str, str] | None = None,
        seconds: float = _PATIENCE,
    ) -> subprocess.CompletedProcess[bytes]:
        """In a session of its own, git has no terminal to ask at and ends its step if we die."""
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        try:
            process = subprocess.Popen(
                ["git", "--no-optional-locks", *settings, "-C", self.top, *args],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=worktrees.environment() | _SILENCE | (env or {}),
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise Stopped(f"cannot run git: {error}", "Check that git is installed.") from error
        try:
            out, err = process.communicate(stdin, seconds)
        except subprocess.TimeoutExpired:
            if sys.platform == "win32":
                process.terminate()
            else:
                os.killpg(process.pid, signal.SIGTERM)  # git removes its locks, and ssh ends too
            out, err = b"", f"no answer within {seconds:.0f} s".encode()
            return subprocess.CompletedProcess(args, -1, out, err)
        return subprocess.CompletedProcess(args, process.returncode, out, err)

    def data(self, *args: str, stdin: bytes = b"", env: dict[str, str] | None = None) -> bytes:
        done = self.attempt(*args, stdin=stdin, env=env)
        if done.returncode:
            raise failure(done, f"Look into it with `{self.command('status')}`.")
        return done.stdout

    def run(self, *args: str, stdin: bytes = b"", env: dict[str, str] | None = None) -> str:
        return os.fsdecode(self.data(*args, stdin=stdin, env=env)).rstrip("\n")

    def names(self, command: str, *args: str) -> list[str]:
        return [name for name in self.run(command, "-z", *args).split("\0") if name]

    def ask(self, *args: str) -> str:
        """Return the answer, or nothing if git has none."""
        done = self.attempt(*args)
        return "" if done.returncode else os.fsdecode(done.stdout).rstrip("\n")

    def over_network(self, *args: str, seconds: float) -> subprocess.CompletedProcess[bytes]:
        has_own_ssh = {"GIT_SSH", "GIT_SSH_COMMAND"} & os.environ.keys()
        if has_own_ssh or self.ask("config", "core.sshCommand"):
            return self.attempt(*args, seconds=seconds)
        return self.attempt(*args, env={"GIT_SSH_COMMAND": "ssh -o BatchMode=yes"}, seconds=seconds)

    def scratch(self) -> AbstractContextManager[str]:
        """Return a temporary folder. It lies in `.git`, where a merge driver finds the clone."""
        import tempfile  # the briefing loads this module

        return tempfile.TemporaryDirectory(prefix="radar-", dir=self.folder)

    def apart(self, scratch: str, name: str) -> dict[str, str]:
        """Return an environment with an empty index, and a new folder as the working tree."""
        tree = os.path.join(scratch, name)
        os.mkdir(tree)
        return {"GIT_DIR": self.folder, "GIT_WORK_TREE": tree, "GIT_INDEX_FILE": f"{tree}.index"}

    def command(self, words: str) -> str:
        """Return a command for the person to type."""
        return f'git -C "{self.top}" {words}'

    def commit_of(self, name: str) -> str:
        return self.ask("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")

    def contains(self, commit: str, earlier: str) -> bool:
        return not self.attempt("merge-base", "--is-ancestor", earlier, commit).returncode

    def branch(self) -> str:
        """Return the full name of the branch, unless the person is in the middle of something."""
        for name, work in _UNFINISHED.items():
            if os.path.exists(os.path.join(self.folder, name)):
                fix = f"Finish or abort it; `{self.command('status')}` says how."
                raise Stopped(f"a git {work} is under way", fix)
        self.run("rev-parse", "--git-dir")  # git may refuse the whole repository
        branch = self.ask("symbolic-ref", "--quiet", "HEAD")
        if not branch:
            raise Stopped("git is on no branch", f"Run `{self.command('switch BRANCH')}`.")
        return branch

    def upstream(self, branch: str) -> Upstream | None:
        fields = "--format=%(upstream:remotename)%00%(upstream:remoteref)%00%(upstream)"
        found = self.run("for-each-ref", fields, branch).split("\0")
        if not all(found) or found[0] == ".":
            return None
        return Upstream(*found)

    def store(self, data: bytes, name: str = "") -> str:
        """Return the id of a new blob. With a file's name, git's conversions for it apply."""
        how = f"--path={name}" if name else "--no-filters"
        return self.run("hash-object", "-w", "--stdin", how, stdin=data)

    def make_commit(self, tree: str, parents: list[str], message: str, machine: str) -> str:
        identity = {}
        for role in ("AUTHOR", "COMMITTER"):
            if not self.ask("-c", "user.useConfigOnly=true", "var", f"GIT_{role}_IDENT"):
                identity[f"GIT_{role}_NAME"] = "radar-hooks"
                identity[f"GIT_{role}_EMAIL"] = f"radar-hooks@{machine}.invalid"
        options = [word for parent in parents for word in ("-p", parent)]
        text = message.encode(errors="replace") + b"\n"
        return self.run("commit-tree", "--no-gpg-sign", *options, tree, stdin=text, env=identity)


class Upstream:
    def __init__(self, remote: str, branch: str, tracking: str) -> None:
        self.remote = remote
        self.branch = branch  # its full name there
        self.tracking = tracking  # the ref that holds what was last fetched


def failure(done: subprocess.CompletedProcess[bytes], fix: str) -> Stopped:
    from radar_hooks.core.secrets import secrets  # slow, and a remote's URL may hold a token

    lines = done.stderr.decode(errors="replace").splitlines()
    said = " ".join(line.strip() for line in lines if line and not line.startswith("hint:"))
    return Stopped(f"`git {done.args[0]}` failed: {secrets.mask(said)[:300]}", fix)
