import click

from radar_hooks.base import text
from radar_hooks.commands import common
from radar_hooks.knowledge import finding
from radar_hooks.search import hits


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("-n", "limit", type=click.IntRange(1, 1000), default=5, show_default=True, help="How many hits.")
@common.json_option
def search(query: tuple[str, ...], limit: int) -> None:
    """Search the vault. With - the query comes on stdin.

    Example: radar-hooks search nfs export
    """
    asked = common.read_stdin("query") if query == ("-",) else " ".join(query)
    if not asked.strip():
        raise click.UsageError("The query is empty.")
    result = common.look(finding.search, asked, {"limit": limit})
    lines = [hits.line_of(hit, 1000) for hit in result["hits"]]
    common.report(result, lines or [f"No hits among {text.count(result['searched'], 'note')} in {result['vault']}."])
