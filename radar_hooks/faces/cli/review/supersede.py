import click

from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.knowledge.review.supersede import supersede


@click.command("supersede")
@click.argument("old")
@click.option("--by", required=True, metavar="NEW", help="The note that replaces it.")
@click.option("--reason", required=True, help="Why the old note no longer holds.")
@options.allow_secret
def command(old: str, by: str, reason: str) -> None:
    """Propose that a note replaces an older one. A person decides.

    Example: radar-hooks supersede nas-smb --by nas-export --reason "Switched to NFS"
    """
    result = calls.perform(supersede, old=old, by=by, reason=reason)
    line = f"Proposed as {result['id']}. Nothing changes until a person accepts it in `review`."
    output.report(result, [line])
