import time

import click

from radar_hooks.base import outcome_stats, outcomes
from radar_hooks.commands import output


@click.command()
@click.option(
    "-n", "limit", type=click.IntRange(1), default=20, show_default=True, help="How many runs."
)
@output.json_option
def log(limit: int) -> None:
    """Show what recent hook runs came to, and how long they took.

    Example: radar-hooks log -n 50
    """
    entries = outcomes.recent()
    result = {"entries": entries[-limit:], **outcome_stats.summary(entries)}
    lines = [_line(entry) for entry in result["entries"]]
    if result["prompts"]:
        counts = ", ".join(f"{count} {outcome}" for outcome, count in result["outcomes"].items())
        lines += ["", f"Prompts: {counts}; p50 {result['p50_ms']} ms, p95 {result['p95_ms']} ms."]
        modes = ", ".join(f"{count} {mode}" for mode, count in result["modes"].items())
        lines += [f"Search mode: {modes}."] * bool(modes)
    output.report(
        result, lines or ["No hook has run on this machine yet. `radar-hooks doctor` tries them."]
    )


def _line(entry: output.Json) -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(entry["at"]))
    details = " ".join(str(entry[name]) for name in ("hits", "mode", "error") if name in entry)
    details += f" ({entry['fallback']})" if "fallback" in entry else ""
    return (
        f"{when}  {entry['event']:<8} {entry['ms']:>6.1f} ms  {entry['outcome']} {details}".rstrip()
    )
