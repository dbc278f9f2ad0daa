"""What keeps a vault in order."""

import os
from pathlib import Path

import click

from radar_hooks.base import actor, config, outcome_stats, outcomes, text
from radar_hooks.base.errors import NotWritten, cause
from radar_hooks.commands import options
from radar_hooks.commands import output as common
from radar_hooks.jobs import watchdog
from radar_hooks.operations import dispatch
from radar_hooks.upkeep import inbox


@click.command("janitor")
@click.option("--dry-run", is_flag=True, help="Only say what would be repaired.")
@common.json_option
def janitor_command(dry_run: bool) -> None:
    """Repair what is unambiguous, and write the rest to reports/janitor.md.

    Example: radar-hooks janitor --dry-run
    """
    settings = config.load()
    result = dispatch.perform_alone(
        settings, actor.agent(settings["machine"]), "janitor", {"dry_run": dry_run}
    )
    lines = [
        f"{'Would repair' if dry_run else 'Repaired'} {path}"
        for path in result["repaired"] + result["temp_files"]
    ]
    lines += [f"Not repaired: {why}" for why in result["not_repaired"]]
    counts = [
        f"{len(rows)} {name.replace('_', ' ')}"
        for name, rows in result.items()
        if isinstance(rows, list) and rows
    ]
    lines.append(
        ", ".join([f"{result['inbox']} in the inbox", *counts])
        + ("." if dry_run else f". See {result['report']}.")
    )
    common.report(result, lines)
    options.warn(result)
    click.get_current_context().exit(3 if result["not_repaired"] else 0)


@click.command("inbox")
@click.option(
    "-n",
    "limit",
    type=click.IntRange(1),
    default=50,
    show_default=True,
    help="How many notes, oldest first.",
)
@common.json_option
def inbox_command(limit: int) -> None:
    """Suggest a folder for each note in the inbox.

    Example: radar-hooks inbox -n 10
    """
    result = common.look(inbox.suggestions, limit)
    lines = []
    for note in result["notes"]:
        folders = [
            f"  {found['folder']}/ (like {', '.join(found['like'])})" for found in note["folders"]
        ]
        lines += [note["path"], *(folders or ["  no similar note is filed yet"])]
    common.report(
        result,
        [
            *lines,
            f"{text.count(result['inbox'], 'note')} in the inbox. File one with `radar-hooks move`.",
        ],
    )


@click.command("watchdog")
@click.option("--url", help="Instead of the setting watchdog_url.")
@click.option("--restart", metavar="COMMAND", help="Instead of the setting restart_command.")
@click.option(
    "--wait",
    type=click.FloatRange(0),
    default=20,
    show_default=True,
    help="Seconds that a restart may take.",
)
@click.option(
    "--clear", is_flag=True, help="Only withdraw this machine's alarm, as for a retired service."
)
@common.json_option
def watchdog_command(url: str | None, restart: str | None, wait: float, clear: bool) -> None:
    """Call the write service; if it is not well, restart it and call again.

    Example: radar-hooks watchdog --url http://127.0.0.1:8471 --restart "systemctl --user restart radar-hooks"
    """
    if clear:
        watchdog.clear(config.load())
        return common.report({"ok": True}, ["This machine raises no alarm now."])
    given = {
        name: value
        for name, value in (("watchdog_url", url), ("restart_command", restart))
        if value
    }
    result = watchdog.watch({**config.load(), **given}, wait)
    common.report(
        result, [": ".join(filter(None, ["The service", result["state"], result["problem"]]))]
    )
    click.get_current_context().exit(0 if result["ok"] else 1)


@click.command("report")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False),
    help="Instead of reports/status.html in the vault.",
)
@common.json_option
def report_command(output: str | None) -> None:
    """Write the status page.

    Example: radar-hooks report -o status.html
    """
    from radar_hooks.upkeep import status_page

    settings, hooks = config.load(), {"days": outcome_stats.by_day(outcomes.recent())}
    if output:
        page = common.look(status_page.render, settings["machine"], hooks)
        try:
            Path(output).write_bytes(page.encode(errors="replace"))
        except OSError as error:
            raise NotWritten(
                f"cannot write {output}: {cause(error)}", "Choose another file."
            ) from error
    result = {"path": output} if output else options.perform("report", hooks=hooks)
    common.report(result, [f"Wrote {output or os.path.join(settings['vault'], result['path'])}"])
