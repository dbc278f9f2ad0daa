"""The command line: finds a command, and is the one place where errors become messages and exit codes."""

import importlib
import inspect
import io
import json
import os
import re
import sys
from typing import Any

import click

from radar_hooks import __version__
from radar_hooks.base.errors import RadarError, Refused

# Help section, then the module under `commands` by command. A module is imported only when it is needed.
SECTIONS = {
    "Set up": {
        "install": "install",
        "uninstall": "install",
        "doctor": "doctor",
        "config": "config",
        "log": "log",
        "completion": "completion",
    },
    "Find": {"search": "search", "read": "edits", "index": "index"},
    "Write": dict.fromkeys(("add", "append", "correct"), "notes")
    | dict.fromkeys(("set", "revise", "move"), "edits"),
    "Keep it true": dict.fromkeys(("supersede", "conflict", "review", "confirm"), "review")
    | dict.fromkeys(("recheck", "kind", "stale", "uses"), "sources"),
    "Hand over": {"board": "board"}
    | dict.fromkeys(("resume", "checkpoint", "sync", "project"), "projects"),
    "Digest": dict.fromkeys(("capture", "digest", "topics"), "sources"),
    "Recover": dict.fromkeys(("versions", "restore", "redact", "outbox", "unlock"), "edits"),
    "Look after it": dict.fromkeys(("janitor", "inbox", "report", "watchdog"), "upkeep")
    | {"schedule": "schedule"},
    "Serve": {"mcp": "mcp"} | dict.fromkeys(("serve", "token", "login", "logout"), "service"),
}
_MODULES = {"background": "background"} | {
    name: m for section in SECTIONS.values() for name, m in section.items()
}


def _mention_sandbox(failure: RadarError) -> None:
    from radar_hooks.base import actor

    if actor.host() == "codex" and not isinstance(failure, Refused):
        hint = "Codex's sandbox may be the cause. The radar MCP tools run outside it: use those."
        failure.fix = f"{hint} {failure.fix}".strip()


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in SECTIONS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"radar_hooks.commands.{_MODULES[cmd_name]}")
        found = next(
            c for c in vars(module).values() if isinstance(c, click.Command) and c.name == cmd_name
        )
        for command in (
            found,
            *getattr(found, "commands", {}).values(),
        ):  # an example must not be rewrapped
            command.help = re.sub(
                r"\n\n( *Example:)", "\n\n\b\n\\1", inspect.cleandoc(command.help or "")
            )
        return found

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = [self.get_command(ctx, name) for name in names]
            with formatter.section(title):
                formatter.write_dl(
                    [(c.name or "", c.get_short_help_str(80)) for c in commands if c]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            ctx.exit(0)
        except (RadarError, OSError) as error:
            from radar_hooks.base.isolate import explain

            failure = explain(error)
            _mention_sandbox(failure)
            if ctx.meta.get("json"):
                click.echo(json.dumps({"error": failure.message, "fix": failure.fix}))
            click.echo(f"radar-hooks: {failure}", err=True)
            ctx.exit(failure.code)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="radar-hooks")
def cli() -> None:
    """One Markdown memory for every coding agent on every machine.

    Each command's --help gives an example. Exit codes: 0 done, 1 refused or a check failed, 2 usage,
    3 could not look or write.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would write cp1252 to a pipe
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    cli(prog_name="radar-hooks")
