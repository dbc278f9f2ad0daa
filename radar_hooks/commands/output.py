"""What the commands share: --json, stdin and the progress bar."""

import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, TypeVar

import click

from radar_hooks.base import config, isolate, text
from radar_hooks.base.decoding import decode
from radar_hooks.base.errors import Refused

Json = dict[str, Any]
F = TypeVar("F", bound=Callable[..., Any])
MAX_STDIN = 10_000_000


def json_option(command: F) -> F:
    def remember(ctx: click.Context, _: click.Parameter, value: bool) -> None:
        ctx.meta["json"] = ctx.meta.get("json") or value

    return click.option(
        "--json", is_flag=True, expose_value=False, callback=remember, help="Print JSON."
    )(command)


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def report(result: Json, lines: list[str]) -> None:
    if wants_json():
        click.echo(json.dumps(result, indent=2))
    else:
        for line in lines:
            click.echo(text.printable(line))


def read_stdin(what: str) -> str:
    if sys.stdin is None:
        return ""
    if sys.stdin.isatty():
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        click.echo(f"Type the {what}, then {end} on a line of its own.", err=True)
    return read_text(sys.stdin.buffer, what)


def read_text(stream: BinaryIO, what: str) -> str:
    data = stream.read(MAX_STDIN + 1)
    if len(data) > MAX_STDIN:
        raise Refused(f"the {what} is far over the size limit", "Shorten or split it.")
    try:
        return decode(data).text
    except ValueError as error:
        raise Refused(f"cannot read the {what}: {error}", "Pass text.") from error


def look(
    function: Callable[..., Any], *args: Any, root: str | None = None, label: str = "Indexing"
) -> Any:
    """Call `function(root, *args)` where a stalled drive cannot hang us."""
    root = root or config.load()["vault"]
    with progress_bar(label) as on_progress, isolate.listening(on_progress):
        return isolate.call(function, root, *args, drive=root)


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[isolate.Progress]:
    """Appears only at a terminal, and only once the work has taken a moment."""
    started = time.monotonic()
    with contextlib.ExitStack() as stack:
        bars: list[Any] = []

        def update(done: int, total: int) -> None:
            if not bars and time.monotonic() - started > 0.5 and sys.stderr.isatty():
                bar = click.progressbar(length=total, label=label, show_pos=True, file=sys.stderr)
                bars.append(stack.enter_context(bar))
            for bar in bars:
                bar.update(done - bar.pos)

        yield update
        for bar in bars:
            bar.update(bar.length - bar.pos)
