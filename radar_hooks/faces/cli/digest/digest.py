import click

from radar_hooks.faces.cli.digest.topics import topic_line
from radar_hooks.faces.cli.review.stale import stale_line
from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.knowledge.capture.work_list import work_list


@click.command("digest")
@options.as_json
def command() -> None:
    """Show the digest's work list, and how to work it off.

    Example: radar-hooks digest --json
    """
    result = calls.look(work_list)
    without_topic = f"without_topic, the newest of {result['without_topic_total']:,}"
    topics = [topic_line(topic) for topic in result["topics"]]
    lines = [
        *_part("captures, not yet turned into notes", result["captures"]),
        *_part(without_topic, result["without_topic"]),
        *_part("topics, with notes newer than their summary", topics),
        *_part("stale", [stale_line(row) for row in result["stale"]]),
    ]
    if lines:
        lines += _part("steps", result["steps"])
    output.report(result, lines or ["Nothing to digest."])


def _part(title: str, rows: list[str]) -> list[str]:
    if not rows:
        return []
    return [f"{title}:", *(f"  {row}" for row in rows)]
