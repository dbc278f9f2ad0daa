"""Results as lines or as JSON, warnings, and the progress bar."""

import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import click

from radar_hooks.core import text

if TYPE_CHECKING:
    from radar_hooks.vault.writing.writer import Written

_SECONDS_BEFORE_A_BAR = 0.5


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def report(result: Mapping[str, object], lines: Sequence[str]) -> None:
    """Print the result if --json was given, and otherwise the lines."""
    if wants_json():
        click.echo(json.dumps(result, indent=2))
    else:
        show(lines)


def show(lines: Sequence[str]) -> None:
    for line in lines:
        click.echo(text.printable(line))


def report_write(result: "Written", verb: str, more: Sequence[str] = ()) -> None:
    report(result, [written_line(result, verb), *delivered_lines(result), *more])


def written_line(result: "Written", verb: str) -> str:
    if not result["changed"]:
        verb = "Already in place in"
    return f"{verb} {result['path']} (read back, sha256 {result['sha256']})"


def delivered_lines(result: Mapping[str, object]) -> list[str]:
    return [f"Delivered from the outbox: {path}" for path in _added_texts(result, "delivered")]


def step_lines(steps: Sequence[str], dry_run: bool) -> list[str]:
    if dry_run:
        return [f"Would: {step}" for step in steps]
    return [f"Done: {step}" for step in steps]


def warn(warning: str) -> None:
    _warn_once(click.get_current_context(), [warning])


def warn_now(result: Mapping[str, object]) -> None:
    _warn_once(click.get_current_context(), _added_texts(result, "warnings"))


def warn_at_end(result: Mapping[str, object]) -> None:
    context = click.get_current_context()
    context.call_on_close(lambda: _warn_once(context, _added_texts(result, "warnings")))


def _warn_once(context: click.Context, warnings: list[str]) -> None:
    shown = context.meta.setdefault("warnings shown", set())
    for warning in warnings:
        if warning not in shown:
            shown.add(warning)
            click.echo(f"Warning: {text.printable(warning)}", err=True)


def _added_texts(result: Mapping[str, object], key: str) -> list[str]:
    """Return a list that any result may have gained on its way here, whatever its type."""
    texts = result.get(key)
    if isinstance(texts, list):
        return texts
    return []


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """The bar appears only at a terminal, and only once the work has taken a moment."""
    started = time.monotonic()
    bar = None
    counted = ""
    with contextlib.ExitStack() as stack:

        def erase_count() -> None:
            nonlocal counted
            if counted:
                click.echo(f"\r{' ' * len(counted)}\r", nl=False, err=True)
                counted = ""

        def update(done: int, total: int) -> None:
            nonlocal bar, counted
            if bar is None:
                if time.monotonic() - started < _SECONDS_BEFORE_A_BAR or not sys.stderr.isatty():
                    return
                if total < 0:  # still unknown
                    counted = f"{label}  {done:,} found so far"
                    click.echo(f"\r{counted}", nl=False, err=True)
                    return
                erase_count()
                bar = click.progressbar(length=total, label=label, show_pos=True, file=sys.stderr)
                stack.enter_context(bar)
            if total >= 0:
                bar.update(done - bar.pos)

        stack.callback(erase_count)
        yield update
        if bar is not None and bar.length:
            bar.update(bar.length - bar.pos)
