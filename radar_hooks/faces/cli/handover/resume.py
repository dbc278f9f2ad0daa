import click

from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.handover.projects import rows
from radar_hooks.handover.projects.records import ResumePoint
from radar_hooks.handover.projects.resume import resume


@click.command("resume")
@click.argument("name", metavar="[PROJECT]", default="")
@click.option(
    "--explain",
    is_flag=True,
    help="Show the ranking's factors, and each statement's id and confidence.",
)
def command(name: str, explain: bool) -> None:
    """Where was I? Show each project's resume point.

    Example: radar-hooks resume shop --explain
    """
    result = calls.look(resume, name)
    lines = []
    for point in result["points"]:
        lines.append(point["project"])
        lines += [f"  {line}" for line in _describe(point, explain)]
        if point["id"] in result["unregistered"]:
            lines.append(f"  {result['unregistered'][point['id']]}")
    if not lines:
        lines.append("No project is known yet. Register one with `radar-hooks project add PATH`.")
    lines += [f"Could not read {what}" for what in result["unreadable"]]
    output.report(result, lines)


def _describe(point: ResumePoint, explain: bool) -> list[str]:
    lines = []
    for label, statement in rows.rows(point):
        line = rows.line(label, statement)
        if explain:
            line += f" {statement['id']} {statement['confidence']}"
        lines.append(line)
    lines += [f"Could not read {what}" for what in point["unreadable"]]
    if explain:
        factors = [f"{value:.2f} {name}" for name, value in point["factors"].items()]
        lines.append(f"Rank {point['score']:.2f} = {' + '.join(factors)}")
    return lines or ["Nothing is recorded yet."]
