import os
import sys
from collections.abc import Mapping

import click

from radar_hooks.core import text
from radar_hooks.faces.cli.shared import calls, options, output, stdin
from radar_hooks.index.rank import hits
from radar_hooks.index.records import ExplainedTerm, Explanation, Hit, SearchResult
from radar_hooks.knowledge.catalog import search_all
from radar_hooks.knowledge.catalog.index import SearchOptions
from radar_hooks.runtime import isolate

_LINE_BYTES = 1000


@click.command("search")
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
@options.vault
def command(
    query: tuple[str, ...],
    limit: int,
    paths: tuple[str, ...],
    tags: tuple[str, ...],
    topics: tuple[str, ...],
    explain: bool,
) -> None:
    """Search the vaults. With - the query comes on stdin.

    Example: radar-hooks search '"nfs export" fstab' --path infra
    """
    asked = " ".join(query)
    if asked == "-":
        asked = stdin.read("query")
    if not asked.strip():
        raise click.UsageError("The query is empty.")
    wanted = SearchOptions(
        limit=limit,
        paths=list(paths),
        tags=list(tags),
        topics=list(topics),
    )
    if explain:
        wanted["explain"] = calls.context().config["recall"]
    with output.progress_bar("Indexing") as on_progress, isolate.listening(on_progress):
        result = search_all.search(calls.context(), asked, wanted)
    if output.wants_json():
        output.report(result, [])
    else:
        _show(result, explain, filtered=bool(paths or tags or topics))


def _show(result: SearchResult, explain: bool, filtered: bool) -> None:
    for typed, meant in result["typos"].items():
        click.echo(f"No note has {typed}; also searching for {meant}.")
    for hit in result["hits"]:
        click.echo(_highlighted(hit))
        if explain:
            output.show(_reasons(hit))
    if not result["hits"]:
        click.echo(_no_hits(result, filtered))
    for line in _not_searched(result):
        click.echo(text.printable(line), err=True)
    if "fallback" in result:
        because = text.printable(result["fallback"])
        click.echo(f"Answered by {result['mode']} search, because {because}.", err=True)
    elif explain or result["mode"] != "plain":
        click.echo(f"Answered by {result['mode']} search.", err=True)
    if explain:
        output.show(_verdict(result["explain"]))


def _no_hits(result: SearchResult, filtered: bool) -> str:
    folders = ", ".join(one["folder"] for one in result.get("vaults", ())) or result["vault"]
    among = f"among {text.count(result['searched'], 'note')} in {folders}"
    if filtered:
        return f"No hits that pass the filters {among}."
    return f"No hits {among}."


def _not_searched(result: SearchResult) -> list[str]:
    lines = [
        f"Could not look at {entry['path']}: {entry['reason']}." for entry in result["not_searched"]
    ]
    more = result["not_searched_count"] - len(lines)
    if more:
        lines.append(f"Could not look at {more:,} more; `radar-hooks index` lists all.")
    if result["ignore"] and not result["hits"]:
        lines.append(f"Left out by `ignore`: {', '.join(result['ignore'])}")
    return lines


def _highlighted(hit: Hit) -> str:
    line = hits.line_of(hit, _LINE_BYTES)
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return line
    place = f"{text.printable(hit['path'])}:{hit['line']}"
    _, _, after_place = line.partition(place)
    words = []
    for word in after_place.split(" "):
        if word in hit["matches"]:
            word = click.style(word, fg="yellow", bold=True)
        words.append(word)
    return f"- {click.style(place, fg='cyan')}{' '.join(words)}"


def _listed(signals: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in signals.items())


def _reasons(hit: Hit) -> list[str]:
    lines = [
        f"    score {hit['score']:.2f}: {_listed(hit['signals'])}",
        f"    has: {', '.join(hit['terms'])}",
    ]
    if hit["tie"]:
        lines.append(f"    {hit['tie']}")
    return lines


def _counted(term: ExplainedTerm) -> str:
    if term["excluded"]:
        return f"{term['term']} ({term['sections']}, and {term['excluded']} in excluded notes)"
    return f"{term['term']} ({term['sections']})"


def _verdict(explanation: Explanation) -> list[str]:
    gate = explanation["gate"]
    terms = ", ".join(map(_counted, explanation["terms"]))
    action = "stay silent"
    if gate["speaks"]:
        action = f"show {', '.join(gate['paths'])}"
    lines = [
        "",
        f"Terms (sections that hold each): {terms or 'none'}",
        f"The hook would {action}: {gate['why']}.",
    ]
    if gate["signals"]:
        lines.append(f"Gate signals: {_listed(gate['signals'])}")
    return lines
