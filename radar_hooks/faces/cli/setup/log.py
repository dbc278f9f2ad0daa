import time

import click

from radar_hooks.core import outcome_stats, outcomes
from radar_hooks.core.settings.records import Outcome
from radar_hooks.faces.cli.shared import output


@click.command("log")
@click.option(
    "-n", "limit", type=click.IntRange(1), default=20, show_default=True, help="How many runs."
)
def command(limit: int) -> None:
    """Show what recent hook runs came to, and how long they took.

    Example: radar-hooks log -n 50
    """
    entries = outcomes.recent()
    summary = outcome_stats.summary(entries)
    shown = entries[-limit:]
    lines = [_line(entry) for entry in shown]
    if summary["prompts"]:
        times = f"p50 {summary['p50_ms']} ms, p95 {summary['p95_ms']} ms"
        lines += ["", f"Prompts: {_counts(summary['outcomes'])}; {times}."]
    if summary["modes"]:
        lines.append(f"Search mode: {_counts(summary['modes'])}.")
    if summary["workers"]:
        lines.append(f"Worker: {_counts(summary['workers'])}.")
    if not lines:
        lines.append("No hook has run on this machine yet. `radar-hooks doctor` tries them.")
    output.report({"entries": shown, **summary}, lines)


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())


def _line(entry: Outcome) -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(entry["at"]))
    parts = [f"{when}  {entry['event']:<8} {entry['ms']:>6.1f} ms"]
    parts += [f" {entry.get('worker', ''):<4} ", entry["outcome"]]
    parts += [str(entry.get(name)) for name in ("hits", "mode", "error") if name in entry]
    if "fallback" in entry:
        parts.append(f"({entry['fallback']})")
    return " ".join(parts).rstrip()
