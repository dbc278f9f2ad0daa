import click

from radar_hooks.core import text
from radar_hooks.faces.cli.find.index import embed, embedded_line, summary
from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.knowledge.catalog import index
from radar_hooks.runtime import isolate
from radar_hooks.setup.install import git_sharing, permissions, vaults, visible
from radar_hooks.vault.context import Context

_SKIPPED_SHOWN = 5


@click.group("vault")
def command() -> None:
    """Use further vaults beside the first: add, list, remove.

    Example: radar-hooks vault add team /mnt/team/notes
    """


@command.command("add")
@click.argument("name")
@click.argument("folder", type=click.Path())
@click.option("--read-only", is_flag=True, help="Never write to it from this machine.")
@click.option(
    "--project",
    "projects",
    multiple=True,
    metavar="NAME",
    help="Let agents use it only in this project. May be repeated.",
)
@click.option("--create", is_flag=True, help="Start a new vault in an empty or missing folder.")
@options.git_sync
def add_vault(
    name: str,
    folder: str,
    read_only: bool,
    projects: tuple[str, ...],
    create: bool,
    by_git: bool | None,
) -> None:
    """Add a vault and build its index. Its notes are then called NAME:path. People only.

    Example: radar-hooks vault add client ~/client/notes --read-only --project shop
    """
    if create and read_only:
        raise click.UsageError("--create and --read-only contradict each other.")
    if by_git:
        git_sharing.check(folder)
    steps = vaults.add(calls.context(), name, folder, read_only, list(projects), create)
    context = Context.load(environment=False)
    steps += permissions.follow_vaults(context)
    added, _ = context.named(f"{name}:")
    with output.progress_bar("Indexing") as on_progress, isolate.listening(on_progress):
        report = added.look(index.index)
    if by_git is not None:
        steps.append(git_sharing.turn(added.root, by_git))
    seen = visible.survey(added.root)
    lines = output.step_lines(steps, False) + visible.lines(seen, added.root)
    lines += summary(report, added.root, _SKIPPED_SHOWN)
    if added.config["model"]:
        lines.append(embedded_line(embed(added.config["model"], added.root)))
    result = {"name": name, "folder": added.root, "steps": steps, "index": report, "visible": seen}
    output.report(result, lines)


@command.command("list")
def list_vaults() -> None:
    """List the vaults. An agent sees those that it may use here.

    Example: radar-hooks vault list
    """
    found = vaults.listed(calls.context())
    output.report({"vaults": found}, [_line(vault) for vault in found])


def _line(vault: vaults.Listed) -> str:
    parts = [vault["name"] or "(first)", vault["folder"]]
    if vault["read_only"]:
        parts.append("read-only")
    if vault["projects"]:
        parts.append(f"only in {', '.join(vault['projects'])}")
    if vault["waiting"]:
        parts.append(f"{text.count(vault['waiting'], 'text')} in the outbox")
    return "  ".join(parts)


@command.command("remove")
@click.argument("name")
def remove_vault(name: str) -> None:
    """Stop using a vault, and drop this machine's index of it. Its folder stays. People only.

    Example: radar-hooks vault remove team
    """
    result = vaults.remove(calls.context(), name)
    steps = permissions.follow_vaults(Context.load(environment=False))
    lines = output.delivered_lines(result) + output.step_lines(steps, False)
    lines.append(f"Removed `{name}` and its index. The notes stay in {result['folder']}.")
    if result["waiting"]:
        lines.append(
            f"The outbox keeps {text.count(result['waiting'], 'text')} for it. "
            "To deliver, add the vault again and run `radar-hooks outbox`."
        )
    output.report(result, lines)
    output.warn_now(result)
