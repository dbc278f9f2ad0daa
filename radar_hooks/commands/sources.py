"""Commands for knowledge that ages, and for the digest."""

import os
from typing import BinaryIO

import click

from radar_hooks.base import text
from radar_hooks.commands import options, output
from radar_hooks.commands.output import Json
from radar_hooks.digest import capture as extraction
from radar_hooks.digest import work_list
from radar_hooks.notes.add import KINDS
from radar_hooks.review import stale as survey


@click.command()
@click.argument("note")
@click.option("--until", default="", metavar="DATE", help="A new stale_after.")
@output.json_option
def recheck(note: str, until: str) -> None:
    """Record that a note still holds: renew it and pin its sources again.

    Example: radar-hooks recheck nas-export
    """
    options.report(options.perform("recheck", note=note, until=until), "Rechecked")


@click.command("kind")
@click.argument("kind", required=False, type=click.Choice(KINDS))
@click.argument("notes", nargs=-1)
@output.json_option
def kind_command(kind: str | None, notes: tuple[str, ...]) -> None:
    """Set the kind of existing notes. Alone, list the notes that have none.

    Example: radar-hooks kind durable principles/backups principles/naming
    """
    if not kind:
        result = output.look(work_list.without_kind)
        return output.report(result, result["notes"] or ["Every note has a kind."])
    if not notes:
        raise click.UsageError("Name at least one note.")
    done = [options.perform("set", note=note, key="kind", value=kind)["path"] for note in notes]
    output.report({"notes": done}, [f"{path} is {kind}" for path in done])


def _statement(item: Json) -> str:
    return f'{item["path"]}:{item["line"]} "{item["statement"]}" rests on {item["source"]}'


def _stale_lines(items: list[Json]) -> list[str]:
    return [f"{_statement(item)}, which {item['change']}" for item in items]


@click.command()
@output.json_option
def stale() -> None:
    """List the statements whose source has changed: check these before trusting them.

    Example: radar-hooks stale
    """
    result = output.look(survey.stale, os.getcwd())
    unchecked = [
        f"Could not check: {_statement(item)} ({item['why']})" for item in result["unchecked"]
    ]
    output.report(result, (_stale_lines(result["items"]) or ["Nothing is stale."]) + unchecked)


@click.command()
@click.argument("note")
@output.json_option
def uses(note: str) -> None:
    """List what rests on a note, through any number of levels.

    Example: radar-hooks uses nas-export
    """
    result = output.look(survey.uses, note)
    lines = [
        "  " * (item["level"] - 1) + _statement(item) + " [stale]" * item["stale"]
        for item in result["items"]
    ]
    output.report(result, lines or [f"Nothing cites {result['path']}."])


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--url", default="", help="Where it is from, if the file does not say.")
@click.option("--title", default="")
@options.secret_option
@output.json_option
def capture(file: BinaryIO, url: str, title: str, allow_secret: bool) -> None:
    """Put a saved article (HTML, Markdown or text; - for stdin) into the inbox, once.

    Example: radar-hooks capture article.html --url https://example.org/article
    """
    found = extraction.extract(
        output.read_text(file, "article"), url, title, os.path.basename(file.name).strip("<>")
    )
    options.report(options.perform("capture", allow_secret, **found), "Captured as")


def _topic(topic: Json) -> str:
    state = (
        f"{len(topic['newer'])} newer than {topic['summary']}" if topic["summary"] else "no summary"
    )
    return f"{topic['topic']}: {text.count(topic['notes'], 'note')}, {state}"


@click.command("digest")
@output.json_option
def digest_command() -> None:
    """Show the digest's work list, and how to work it off.

    Example: radar-hooks digest --json
    """
    result = output.look(work_list.work_list)
    parts = {
        "captures, not yet turned into notes": result["captures"],
        f"without_topic, the newest of {result['without_topic_total']:,}": result["without_topic"],
        "topics, with notes newer than their summary": list(map(_topic, result["topics"])),
        "stale": _stale_lines(result["stale"]),
    }
    parts["steps"] = result["steps"] if any(parts.values()) else []
    lines = [
        line
        for title, rows in parts.items()
        if rows
        for line in (f"{title}:", *(f"  {row}" for row in rows))
    ]
    output.report(result, lines or ["Nothing to digest."])


@click.command()
@output.json_option
def topics() -> None:
    """Show each topic and the state of its summary.

    Example: radar-hooks topics
    """
    result = output.look(work_list.topics)
    output.report(result, list(map(_topic, result["topics"])) or ["No note has a topic yet."])
