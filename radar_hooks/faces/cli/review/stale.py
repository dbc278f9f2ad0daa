import shlex

import click

from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.review.stale import CitingRow, StaleRow, stale


@click.command("stale")
def command() -> None:
    """List the statements whose source has changed: check these before trusting them.

    Example: radar-hooks stale
    """
    result = calls.look(stale)
    lines = [stale_line(row) for row in result["items"]] or ["Nothing is stale."]
    for row in result["unchecked"]:
        lines.append(f"Could not check: {statement_line(row)} ({row['why']})")
    output.report(result, lines)


def statement_line(row: CitingRow) -> str:
    return f'{row["path"]}:{row["line"]} "{row["statement"]}" rests on {row["source"]}'


def stale_line(row: StaleRow) -> str:
    line = f"{statement_line(row)}, which {row['change']}"
    if not row["suggestion"]:
        return line
    words = ["radar-hooks", "recite", row["path"], row["source"], "--to", row["suggestion"]]
    return f"{line}. To follow it: {shlex.join(words)}"
