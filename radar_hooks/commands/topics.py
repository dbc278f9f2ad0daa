import click

from radar_hooks.base import text
from radar_hooks.commands.shared import options, output
from radar_hooks.commands.shared.session import Session
from radar_hooks.digest.work_list import Topic, topics


@click.command("topics")
@options.as_json
def command() -> None:
    """Show each topic and the state of its summary.

    Example: radar-hooks topics
    """
    result = Session().look(topics)
    lines = [topic_line(topic) for topic in result["topics"]]
    output.report(result, lines or ["No note has a topic yet."])


def topic_line(topic: Topic) -> str:
    state = "no summary"
    if topic["summary"]:
        state = f"{len(topic['newer'])} newer than {topic['summary']}"
    return f"{topic['topic']}: {text.count(topic['notes'], 'note')}, {state}"
