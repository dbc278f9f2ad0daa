"""Run the product's entry points in this process, as if each call were a process of its own.

This is all that the fixtures know of the product: its two entry points, how it detaches a job,
how it asks for a terminal, and how `doctor` starts the MCP server.
"""

import contextlib
import functools
import gc
import io
import os
import runpy
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from unittest import mock

from radar_hooks import entry
from radar_hooks.events import front
from radar_hooks.hosts import acting
from radar_hooks.runtime import spawn
from radar_hooks.setup.doctor import mcp as doctor_mcp

# Whatever else is detached serves others, and needs its own process.
_BACKGROUND_JOB = "radar_hooks"
_AWAITED_JOB = "radar_hooks.hooks.card_watch"
_tools_by_command = {}


def command(arguments, stdin, env, cwd, terminal=False):
    """At a terminal, stderr is part of stdout, and a `stdin` of None is the keyboard."""
    return _run_with_jobs(entry.main, arguments, stdin, env, cwd, terminal)


def hook(arguments, stdin, env, cwd):
    return _run_with_jobs(front.main, arguments, stdin, env, cwd, terminal=False)


def _run_with_jobs(main, arguments, stdin, env, cwd, terminal):
    with _jobs_afterwards(), mock.patch.object(doctor_mcp, "count_tools", _count_tools_once):
        return _run(main, arguments, stdin, env, cwd, terminal)


@contextlib.contextmanager
def inside(env, cwd):
    """Go on in what a command has left behind, such as a server's application."""
    with _jobs_afterwards(), _environment(env), contextlib.chdir(cwd):
        yield


@contextlib.contextmanager
def direct_calls():
    """Functions that a test calls start no worker, and no job that would outlive the test."""
    really_detach = spawn.detach

    def detach(module, *args):
        if module != _BACKGROUND_JOB:
            really_detach(module, *args)

    with (
        mock.patch.dict(os.environ, RADAR_IN_PROCESS="1"),
        mock.patch.object(spawn, "detach", detach),
    ):
        yield


async def _count_tools_once(server, count=doctor_mcp.count_tools):
    """A server takes a second to start, so a command that has answered once is believed."""
    command = repr((server.command, server.args, server.env))
    if command not in _tools_by_command:
        _tools_by_command[command] = await count(server)
    return _tools_by_command[command]


@contextlib.contextmanager
def _jobs_afterwards():
    """What is detached meanwhile runs at the end, so that all is done when the call returns."""
    jobs = []
    really_detach = spawn.detach

    def detach(module, *args):
        job = functools.partial(_run_module, module, args, dict(os.environ))
        if module == _AWAITED_JOB:
            job()
        elif module == _BACKGROUND_JOB:
            jobs.append(job)
        else:
            really_detach(module, *args)

    with mock.patch.object(spawn, "detach", detach):
        yield
        while jobs:
            jobs.pop(0)()


def _run_module(module, arguments, env):
    def main():
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*found in sys.modules")
            runpy.run_module(module, run_name="__main__")

    _run(main, arguments, b"", env, os.path.dirname(sys.executable), terminal=False)


def _run(main, arguments, stdin, env, cwd, terminal):
    argv = ["radar-hooks", *map(str, arguments)]
    code = 0
    with (
        _streams(stdin, terminal) as output,
        _environment(env),
        contextlib.chdir(cwd),
        _process_left_as_it_was(),
        mock.patch.object(sys, "argv", argv),
        mock.patch.object(acting, "has_terminal", lambda: terminal),
    ):
        try:
            main()
        except SystemExit as leaving:
            code = leaving.code or 0
    return subprocess.CompletedProcess(argv, code, *output)


class _Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@contextlib.contextmanager
def _streams(stdin, terminal):
    """Yield a list that holds stdout and stderr afterwards. Hooks use the descriptors directly."""
    output = []
    with contextlib.ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in range(3)]
        files[0].write(stdin or b"")
        files[0].seek(0)
        with (
            _stream("stdin", 0, files[0], terminal and stdin is None),
            _stream("stdout", 1, files[1], terminal),
            _stream("stderr", 2, files[1] if terminal else files[2], terminal),
        ):
            yield output
        for file in files[1:]:
            file.seek(0)
            output.append(file.read())


@contextlib.contextmanager
def _stream(name, number, file, is_terminal):
    before = os.dup(number)
    os.dup2(file.fileno(), number)
    wrapper = _Terminal if is_terminal else io.TextIOWrapper
    try:
        with (
            open(number, "wb" if number else "rb", closefd=False) as binary,
            wrapper(binary, encoding="utf-8", line_buffering=is_terminal) as text,
            mock.patch.object(sys, name, text),
        ):
            binary.raw.name = f"<{name}>"
            yield
    finally:
        os.dup2(before, number)
        os.close(before)


@contextlib.contextmanager
def _environment(env):
    read_time_zone = getattr(time, "tzset", lambda: None)
    try:
        with mock.patch.dict(os.environ, env, clear=True, RADAR_IN_PROCESS="1"):
            read_time_zone()
            yield
    finally:
        read_time_zone()


@contextlib.contextmanager
def _process_left_as_it_was():
    """An entry point takes its process to be short-lived, and its own."""
    pid, really_exit, threshold = os.getpid(), os._exit, gc.get_threshold()
    threads = set(threading.enumerate())

    def leave(code):
        if os.getpid() != pid:
            really_exit(code)
        raise SystemExit(code)

    try:
        with (
            mock.patch.object(os, "_exit", leave),
            mock.patch.object(os, "nice", lambda _: 0, create=True),
            mock.patch.object(gc, "freeze", lambda: None),
        ):
            yield
    finally:
        gc.enable()
        gc.set_threshold(*threshold)
        for thread in set(threading.enumerate()) - threads:
            if isinstance(thread, threading.Timer):
                thread.cancel()
                thread.join()
