import click

from radar_hooks.faces.cli.digest.topics import page_lines, page_option, topic_line
from radar_hooks.faces.cli.review.stale import stale_line
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.capture.work_list import STEPS, work_list


@click.command("digest")
@page_option
def command(page: int) -> None:
    """Show the digest's work list, and how to work it off.

    Example: radar-hooks digest --json
    """
    result = calls.look(work_list, page)
    stale = [stale_line(row) for row in result["stale"]]
    topics = [topic_line(topic) for topic in result["topics"]]
    lines = [
        *_part("captures, not yet turned into notes", result["captures"], result["captures_total"]),
        *_part("without_topic, new notes", result["without_topic"], result["without_topic_total"]),
        *_part("topics, with notes newer than their summary", topics, result["topics_total"]),
        *_part("stale", stale, result["stale_total"]),
    ]
    if lines:
        lines += ["steps:", *(f"  {step}" for step in STEPS), *page_lines(result)]
    output.report(result, lines or ["Nothing to digest."])


def _part(title: str, rows: list[str], total: int) -> list[str]:
    if not rows:
        return []
    return [f"{title} ({total:,}):", *(f"  {row}" for row in rows)]
