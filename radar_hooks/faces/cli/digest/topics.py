import click

from radar_hooks.core import text
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.knowledge.capture.work_list import Paged, Topic, topics

page_option = click.option("--page", default=1, metavar="N", help="Which page of a long list.")


@click.command("topics")
@click.argument("name", default="")
@page_option
def command(name: str, page: int) -> None:
    """Show each topic and the state of its summary.

    With NAME, list the notes of that topic that are newer than its summary.

    Example: radar-hooks topics
    """
    result = calls.look(topics, name, page)
    lines = [topic_line(topic) for topic in result["topics"]]
    if name:
        lines += [f"  {path}" for path in result["topics"][0]["newer"]]
    output.report(result, lines + page_lines(result) or ["No note has a topic yet."])


def page_lines(result: Paged) -> list[str]:
    if result["pages"] == 1:
        return []
    return [f"Page {result['page']} of {result['pages']}. Choose another with --page."]


def topic_line(topic: Topic) -> str:
    state = "no summary"
    if topic["summary"]:
        state = f"{topic['newer_total']} newer than {topic['summary']}"
    return f"{topic['topic']}: {text.count(topic['notes'], 'note')}, {state}"
