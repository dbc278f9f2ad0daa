import click

from radar_hooks.core import text
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.capture import recurring
from radar_hooks.knowledge.capture.memories import Problem
from radar_hooks.operations import importing

_PREVIEW_BYTES = 100


@click.command("import")
@click.option("--yes", is_flag=True, help="Write the notes. Without it, they are only shown.")
@click.option(
    "--traps", is_flag=True, help="Instead, list the failures that recur in old transcripts."
)
def command(yes: bool, traps: bool) -> None:
    """Bring what this machine's agents remember into the inbox.

    The hosts' files stay as they are. Secrets are masked, and a later run adds only what changed.

    Example: radar-hooks import --yes
    """
    if traps:
        found = recurring.traps()
        output.report(found, _trap_lines(found))
        problems = found["problems"]
    else:
        report = importing.run(calls.context(), write=yes)
        output.report(report, _memory_lines(report))
        output.warn_now(report)
        problems = report["problems"]
    _end_with(problems)


def _end_with(problems: list[Problem]) -> None:
    for problem in problems:
        output.warn(f"left out {problem['origin']}: {problem['cause']}")
    if problems:
        click.get_current_context().exit(1)


def _memory_lines(report: importing.Report) -> list[str]:
    lines = []
    for item in report["items"]:
        lines.append(_headline(item, report["written"]))
        origin = item["origin"]
        if item["project"]:
            origin += f" (project {item['project']})"
        lines.append(f"  from {origin}")
        if not report["written"]:
            parts = filter(None, [" ".join(item["taken_back"]), item["text"]])
            lines += [f"  {text.one_line(part, _PREVIEW_BYTES)}" for part in parts]
    if report["unchanged"]:
        lines.append(f"Nothing is new in {text.count(report['unchanged'], 'memory file')}.")
    if report["items"] and not report["written"]:
        lines.append("Nothing was written. To write this, run `radar-hooks import --yes`.")
    if not lines and not report["problems"] and not report["warnings"]:
        lines.append("The hosts on this machine keep no memory files.")
    return lines


def _headline(item: importing.Item, written: bool) -> str:
    if written and item["new"]:
        return f"Wrote {item['path']}"
    if written:
        return f"Appended to {item['path']}"
    if item["new"]:
        return f"Would add: {item['title']}"
    return f"Would append to {item['path']}"


def _trap_lines(found: recurring.Traps) -> list[str]:
    transcripts = text.count(found["transcripts"], "transcript")
    if not found["traps"]:
        return [f"No failure recurs across conversations in {transcripts}."]
    lines = [f"traps, from {transcripts}:"]
    for trap in found["traps"]:
        lines.append(f"  In {trap['conversations']:,} conversations: {trap['error']}")
        for example in trap["examples"]:
            lines.append(f"    `{example['command']}` in {example['transcript']}, followed by:")
            lines += [f"      {step}" for step in example["followed"] or ["nothing"]]
    return [*lines, "steps:", *(f"  {step}" for step in found["steps"])]
