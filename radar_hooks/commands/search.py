import os
import sys

import click

from radar_hooks.base import config, text
from radar_hooks.catalog import index
from radar_hooks.commands import output
from radar_hooks.commands.output import Json
from radar_hooks.search import hits, ties


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option(
    "-n", "limit", type=click.IntRange(1, 1000), default=5, show_default=True, help="How many hits."
)
@click.option(
    "--path",
    "paths",
    multiple=True,
    metavar="FOLDER",
    help="Only notes in this folder of the vault.",
)
@click.option("--tag", "tags", multiple=True, help="Only notes with this tag.")
@click.option("--topic", "topics", multiple=True, help="Only notes with this topic.")
@click.option(
    "--explain", is_flag=True, help="Show the terms, each signal, and what the hook would do."
)
@output.json_option
def search(query: tuple[str, ...], explain: bool, **options: object) -> None:
    """Search the vault. With - the query comes on stdin.

    Example: radar-hooks search '"nfs export" fstab' --path infra
    """
    asked = output.read_stdin("query") if query == ("-",) else " ".join(query)
    if not asked.strip():
        raise click.UsageError("The query is empty.")
    options |= {
        "project": ties.project_name(os.getcwd()),
        "explain": config.load()["recall"] if explain else "",
    }
    result = output.look(index.search, asked, options)
    if output.wants_json():
        return output.report(result, [])
    for typed, meant in result["typos"].items():
        click.echo(f"No note has {typed}; also searching for {meant}.")
    for hit in result["hits"]:
        click.echo(_highlighted(hit))
        if explain:
            output.report(result, _reasons(hit))
    if not result["hits"]:
        filtered = (
            " that pass the filters"
            if any(options[name] for name in ("paths", "tags", "topics"))
            else ""
        )
        click.echo(
            f"No hits{filtered} among {text.count(result['searched'], 'note')} in {result['vault']}."
        )
    for line in _not_searched(result):
        click.echo(text.printable(line), err=True)
    if explain or "fallback" in result or result["mode"] != "plain":
        because = f", because {text.printable(result['fallback'])}" if "fallback" in result else ""
        click.echo(f"Answered by {result['mode']} search{because}.", err=True)
    if explain:
        output.report(result, _verdict(result["explain"]))


def _not_searched(result: Json) -> list[str]:
    lines = [
        f"Could not look at {entry['path']}: {entry['reason']}." for entry in result["not_searched"]
    ]
    more = result["not_searched_count"] - len(lines)
    if more:
        lines.append(f"Could not look at {more:,} more; `radar-hooks index` lists all.")
    if result["ignore"] and not result["hits"]:
        lines.append(f"Left out by `ignore`: {', '.join(result['ignore'])}")
    return lines


def _highlighted(hit: Json) -> str:
    line = hits.line_of(hit, 1000)
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return line
    place = f"{text.printable(hit['path'])}:{hit['line']}"
    words = line.partition(place)[2].split(" ")
    marked = [
        click.style(word, fg="yellow", bold=True) if word in hit["matches"] else word
        for word in words
    ]
    return f"- {click.style(place, fg='cyan')}{' '.join(marked)}"


def _listed(values: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in values.items())


def _reasons(hit: Json) -> list[str]:
    lines = [
        f"score {hit['score']:.2f}: {_listed(hit['signals'])}",
        f"has: {', '.join(hit['terms'])}",
        hit["tie"],
    ]
    return [f"    {line}" for line in lines if line]


def _verdict(explained: Json) -> list[str]:
    gate = explained["gate"]
    terms = ", ".join(f"{term['term']} ({term['sections']})" for term in explained["terms"])
    does = f"show {', '.join(gate['paths'])}" if gate["speaks"] else "stay silent"
    lines = [
        "",
        f"Terms (sections that hold each): {terms or 'none'}",
        f"The hook would {does}: {gate['why']}.",
    ]
    return lines + ([f"Gate signals: {_listed(gate['signals'])}"] if gate["signals"] else [])
