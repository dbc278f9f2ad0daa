"""Commands that read or change an existing note."""

import sys

import click

from radar_hooks.base import actor, config, text
from radar_hooks.commands import options, output
from radar_hooks.notes import edit
from radar_hooks.operations import maintenance
from radar_hooks.projects import resume


@click.command()
@click.argument("note")
@output.json_option
def read(note: str) -> None:
    """Print a note. With --json, also the SHA-256 that `revise` asks for.

    Example: radar-hooks read nas-export --json
    """
    result = output.look(edit.read, note)
    if output.wants_json():
        output.report(result, [])
    else:
        click.echo(result["text"], nl=False)


@click.command("set")
@click.argument("note")
@click.argument("key")
@click.argument("value")
@options.secret_option
@output.json_option
def set_command(note: str, key: str, value: str, allow_secret: bool) -> None:
    """Change one header key of a note, and no other byte.

    Example: radar-hooks set projects/backup next_action "test a restore"
    """
    options.report(
        options.perform("set", allow_secret, note=note, key=key, value=value), f"Set {key} in"
    )


@click.command()
@click.argument("note")
@click.option(
    "--expect-sha", required=True, metavar="SHA", help="The note's SHA-256 as you last read it."
)
@options.cite_option
@options.secret_option
@output.json_option
def revise(note: str, expect_sha: str, cites: list[output.Json], allow_secret: bool) -> None:
    """Replace the body of a project page, topic summary, finding or draft with stdin.

    Example: radar-hooks revise projects/backup --expect-sha 3fa9c0de11b2 < new.md
    """
    body = output.read_stdin("text")
    result = options.perform(
        "revise", allow_secret, note=note, text=body, expect_sha=expect_sha, cites=cites
    )
    options.report(result, "Revised")


@click.command()
@click.argument("note")
@click.argument("destination", metavar="DEST")
@output.json_option
def move(note: str, destination: str) -> None:
    """File one note, and list the links that this breaks.

    DEST is a folder, or a path that ends in .md. No other note is rewritten.

    Example: radar-hooks move inbox/nas-export-3fa9c0.md infra/nas-export.md
    """
    result = options.perform("move", note=note, destination=destination)
    broken = [
        f"This breaks the link to {b['link']} in {b['path']}:{b['line']}"
        for b in result["broken_links"]
    ]
    options.report(result, "Moved to", broken)


@click.command()
@click.argument("note")
@click.option("--ask", is_flag=True, help="Type the secret at a hidden prompt.")
@output.json_option
def redact(note: str, ask: bool) -> None:
    """Remove a leaked secret from a note and from every copy that radar-hooks made. People only.

    It removes each line of text that is piped in, or else whatever looks like a secret.

    Example: radar-hooks redact infra/router --ask
    """
    actor.current(config.load()["machine"]).require_person("redact")
    given = (
        click.prompt("Secret", hide_input=True)
        if ask
        else ""
        if sys.stdin.isatty()
        else output.read_stdin("secret")
    )
    texts = [line.strip() for line in given.split("\n") if line.strip()]
    result = options.perform("redact", allow_secret=True, note=note, texts=texts)
    output.look(resume.remember_notes)  # the briefing needs the cache that was just deleted
    cleaned = f"{text.count(result['versions'], 'earlier version')} and {text.count(result['copies'], 'other file')}"
    advice = f"Also cleaned {cleaned}. Change the secret: backups still hold it."
    options.report(result, "Redacted", [advice])


@click.command()
@click.argument("note")
@output.json_option
def versions(note: str) -> None:
    """List a note's earlier versions, newest first.

    Example: radar-hooks versions nas-export
    """
    result = output.look(edit.list_versions, note)
    lines = []
    for version in result["versions"]:
        line = f"{version['id']}  {version['saved']}  {version['bytes']:,} bytes"
        if version["rescued"]:
            line += f"  rescued: {version['file']}"
        lines.append(line)
    output.report(result, lines or [f"{result['path']} has no earlier versions."])
    rescued = any(version["rescued"] for version in result["versions"])
    if rescued and actor.current(config.load()["machine"]).is_person:
        output.look(edit.mark_versions_seen, result["path"])


@click.command()
@click.argument("note")
@click.argument("version")
@output.json_option
def restore(note: str, version: str) -> None:
    """Bring back an earlier version. The present one is kept too.

    Example: radar-hooks restore nas-export 3fa9c0de11b2
    """
    options.report(options.perform("restore", note=note, version=version), "Restored")


@click.command()
@output.json_option
def unlock() -> None:
    """Clear locks whose holder has died. A write does this by itself.

    Example: radar-hooks unlock
    """
    cleared = output.look(maintenance.unlock)
    output.report({"cleared": cleared}, [f"Cleared {text.count(cleared, 'stuck lock')}."])


@click.command()
@output.json_option
def outbox() -> None:
    """Deliver the text that could not be written earlier.

    Example: radar-hooks outbox
    """
    result = maintenance.empty_outbox(config.load())
    lines = [f"Delivered to {path}" for path in result["delivered"]]
    lines += [f"Still waiting: {waiting}" for waiting in result["waiting"]]
    output.report(result, lines or ["The outbox is empty."])
    options.warn(result)
    click.get_current_context().exit(3 if result["waiting"] else 0)
