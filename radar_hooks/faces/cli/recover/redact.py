import click

from radar_hooks.core import text
from radar_hooks.core.git import worktrees
from radar_hooks.faces.cli.shared import calls, output, stdin
from radar_hooks.handover.projects import resume
from radar_hooks.knowledge.capture import memories, redacted
from radar_hooks.knowledge.notes.past.redact import redact


@click.command("redact")
@click.argument("note")
@click.option("--ask", is_flag=True, help="Type the secret at a hidden prompt.")
def command(note: str, ask: bool) -> None:
    """Remove a leaked secret from a note and from every copy that radar-hooks made. People only.

    It removes each line of text that is piped in, or else whatever looks like a secret.
    The note may be clean or deleted already.

    Example: radar-hooks redact infra/router --ask
    """
    calls.context().actor.require_person("redact")
    texts = _given_secrets(ask)
    click.get_current_context().meta["allow_secret"] = True  # the texts are the secrets
    result = calls.perform(redact, note=note, texts=texts)
    for origin in redacted.remember(texts, memories.find().memories):
        output.warn(f"the agent's memory file {origin} holds it too. `import` will mask it")
    calls.look(resume.remember_notes)  # the briefing needs the cache that was just deleted
    versions = text.count(result["versions"], "earlier version")
    copies = text.count(result["copies"], "other file")
    lines = [
        f"Cleaned {versions} and {copies}. Every machine drops its index and caches.",
        "Change the secret: backups still hold it.",
    ]
    if worktrees.repository_of(calls.context().real_root):
        lines.append("So does git's history, here and on the remote, if it was ever committed.")
        lines.append("Other clones keep their own earlier versions, so run this there too.")
    if result["changed"]:
        output.report_write(result, "Redacted", lines)
    else:
        output.report(result, [*output.delivered_lines(result), *lines])


def _given_secrets(ask: bool) -> list[str]:
    if ask:
        given = click.prompt("Secret", hide_input=True)
    elif stdin.is_terminal():
        given = ""
    else:
        given = stdin.read("secret")
    return [line.strip() for line in given.split("\n") if line.strip()]
