import click

from radar_hooks.core import text
from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.knowledge.capture.work_list import Topic, topics


@click.command("topics")
@options.as_json
def command() -> None:
    """Show each topic and the state of its summary.

    Example: radar-hooks topics
    """
    result = calls.look(topics)
    lines = [topic_line(topic) for topic in result["topics"]]
    output.report(result, lines or ["No note has a topic yet."])


def topic_line(topic: Topic) -> str:
    state = "no summary"
    if topic["summary"]:
        state = f"{len(topic['newer'])} newer than {topic['summary']}"
    return f"{topic['topic']}: {text.count(topic['notes'], 'note')}, {state}"
