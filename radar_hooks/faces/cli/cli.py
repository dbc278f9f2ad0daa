"""The command line: it finds a command, and turns every error into a message and an exit code."""

import gc
import importlib
import inspect
import io
import json
import os
import re
import sys

import click

from radar_hooks import __version__
from radar_hooks.core import crashes
from radar_hooks.core.errors import Bug, RadarError, Refused
from radar_hooks.faces.cli.shared import options

# The sections of --help. The command NAME is the function `command` in FOLDER/NAME.py.
SECTIONS = {
    "Set up": ("install", "uninstall", "vault", "doctor", "config", "log", "completion"),
    "Find": ("search", "read", "index", "stats", "mute", "unmute"),
    "Write": ("add", "append", "correct", "set", "revise", "move"),
    "Keep it true": (
        "desk",
        "supersede",
        "conflict",
        "review",
        "confirm",
        "recheck",
        "recite",
        "kind",
        "stale",
        "uses",
    ),
    "Hand over": ("board", "resume", "checkpoint", "sync", "project"),
    "Digest": ("import", "capture", "digest", "topics"),
    "Recover": ("versions", "restore", "redact", "outbox", "unlock"),
    "Look after it": ("janitor", "inbox", "report", "watchdog", "schedule"),
    "Serve": ("mcp", "serve", "token", "login", "logout"),
}
_FOLDERS = {
    "Set up": "setup",
    "Find": "find",
    "Write": "write",
    "Keep it true": "review",
    "Hand over": "handover",
    "Digest": "digest",
    "Recover": "recover",
    "Look after it": "upkeep",
    "Serve": "serve",
}
_HIDDEN = {"background": "setup", "merge-driver": "setup"}
# These are about the machine or all of its vaults, so --vault NAME would mean nothing.
_WITHOUT_VAULT = (
    *("install", "uninstall", "vault", "config", "log", "completion", "project", "outbox"),
    *("watchdog", "schedule", "mcp", "token", "logout", *_HIDDEN),
)
# These have no result to print.
_WITHOUT_JSON = ("desk", "mcp", "serve", "completion", *_HIDDEN)
_SHORT_HELP_WIDTH = 80
# Imports make many objects and no garbage, so the collector's usual pace only costs time.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _Commands(click.Group):
    """A group that imports a command only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.list_commands(ctx) or cmd_name in _HIDDEN:
            return load(cmd_name)
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            rows = [(name, load(name).get_short_help_str(_SHORT_HELP_WIDTH)) for name in names]
            with formatter.section(title):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise  # click shows these itself
        except BrokenPipeError:  # the reader has had enough, as `head` has
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            ctx.exit(0)
        except Exception as error:
            ctx.exit(_report_failure(error, as_json=bool(ctx.meta.get("json"))))


def load(name: str) -> click.Command:
    folders = {one: _FOLDERS[title] for title, names in SECTIONS.items() for one in names} | _HIDDEN
    module = importlib.import_module(
        f"radar_hooks.faces.cli.{folders[name]}.{name.replace('-', '_')}"
    )
    command: click.Command = module.command
    _keep_examples_unwrapped(command)
    if name not in _WITHOUT_JSON:
        options.offer_json(command)
    if name not in _WITHOUT_VAULT:
        from radar_hooks.faces.cli.shared import vault_choice

        vault_choice.offer(command)
    return command


def _keep_examples_unwrapped(command: click.Command) -> None:
    """click rewraps every paragraph of help, unless its first line is a backspace."""
    help_text = inspect.cleandoc(command.help or "")
    command.help = re.sub(r"\n\n(?= *Example:)", "\n\n\b\n", help_text)
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            _keep_examples_unwrapped(subcommand)


def _report_failure(error: Exception, as_json: bool) -> int:
    """Say what went wrong, and return the exit code."""
    failure = crashes.explain(error)
    bug = _bug_behind(failure)
    if bug is None:
        _mention_sandbox(failure)
    if as_json:
        click.echo(json.dumps({"error": failure.message, "fix": failure.fix}))
    click.echo(f"radar-hooks: {failure}", err=True)
    if bug is None:
        return failure.code
    return bug.code


def _bug_behind(failure: RadarError) -> Bug | None:
    """A bug stays a bug when the message says that its text waits in the outbox."""
    for error in (failure, failure.__cause__):
        if isinstance(error, Bug):
            return error
    return None


def _mention_sandbox(failure: RadarError) -> None:
    from radar_hooks.hosts import acting

    hint = acting.sandbox_hint()
    if hint and not isinstance(failure, Refused):
        failure.fix = f"{hint} {failure.fix}".strip()


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="radar-hooks")
def cli() -> None:
    """One Markdown memory for every coding agent on every machine.

    Each command's --help gives an example. Exit codes: 0 done, 1 refused or a check failed,
    2 usage, 3 could not look or write, 4 a bug in radar-hooks.
    """


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if sys.stdout is None:  # the caller has closed it
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115 - lives until the process ends
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would write cp1252 to a pipe
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        cli(prog_name="radar-hooks")
    except Exception as error:  # --help and completion import commands without invoking one
        sys.exit(_report_failure(error, as_json=False))
    finally:
        gc.freeze()  # or Python would search all objects for garbage on its way out
