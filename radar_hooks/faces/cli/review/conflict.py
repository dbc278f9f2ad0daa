import click

from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.knowledge.review.conflict import conflict


@click.command("conflict")
@click.argument("a")
@click.argument("b")
@click.option("--reason", required=True, help="Where the two disagree.")
@options.allow_secret
def command(a: str, b: str, reason: str) -> None:
    """Flag two notes that contradict each other, until a person decides.

    Example: radar-hooks conflict nas-smb nas-export --reason "SMB or NFS?"
    """
    result = calls.perform(conflict, a=a, b=b, reason=reason)
    output.report(result, [f"Flagged both as conflicted ({result['id']})."])
