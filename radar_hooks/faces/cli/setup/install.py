import click

from radar_hooks.core import text
from radar_hooks.faces.cli.find.index import embed, embedded_line, summary
from radar_hooks.faces.cli.shared import options, output
from radar_hooks.index.build import sample
from radar_hooks.knowledge.capture import memories
from radar_hooks.knowledge.catalog import index
from radar_hooks.operations import maintenance
from radar_hooks.runtime import isolate
from radar_hooks.setup.install import git_sharing, machine, permissions, semantic, visible
from radar_hooks.vault.context import Context

_SKIPPED_SHOWN = 5
_PROMPT_BYTES_SHOWN = 90


@click.command("install")
@click.option(
    "--vault",
    type=click.Path(),
    help="The folder of notes. Default: RADAR_VAULT, the one in use, or after `login` a copy.",
)
@options.hosts
@click.option("--create", is_flag=True, help="Start a new vault in an empty or missing folder.")
@click.option(
    "--plugin/--no-plugin",
    default=None,
    help=f"Leave {machine.plugin_hosts()}'s hooks and MCP server to the plugin.",
)
@click.option(
    "--semantic/--no-semantic",
    "by_meaning",
    default=None,
    help="Recall by meaning too. Needs the extra `semantic`.",
)
@click.option(
    "--model",
    metavar="NAME|DIR",
    help="Its model, from Hugging Face or a folder. Implies --semantic.",
)
@click.option(
    "--permissions/--no-permissions",
    "grant",
    default=None,
    help="Let the hosts read the vault without asking. Default: yes, or as last time.",
)
@click.option(
    "--allow-writes/--no-allow-writes",
    default=None,
    help="Also let them call our writing tools without asking. Default: no, or as last time.",
)
@options.git_sync
@options.dry_run
def command(
    vault: str | None,
    hosts: tuple[str, ...],
    create: bool,
    plugin: bool | None,
    by_meaning: bool | None,
    model: str | None,
    grant: bool | None,
    allow_writes: bool | None,
    by_git: bool | None,
    dry_run: bool,
) -> None:
    """Register the hooks and build the index.

    Without --host, every host found on this machine is set up. Safe to repeat.

    Example: radar-hooks install --vault ~/notes
    """
    if model and by_meaning is False:
        raise click.UsageError("--model and --no-semantic contradict each other.")
    if allow_writes and grant is False:
        raise click.UsageError("--allow-writes and --no-permissions contradict each other.")
    plan = machine.Installation(vault, hosts, plugin, permissions.choose_level(grant, allow_writes))
    if by_git:
        git_sharing.check(plan.root)
    # A wrong folder is refused before a model is downloaded.
    plan.prepare_vault(create, dry_run=True)
    chosen = semantic.choose(plan.stored, by_meaning, model, dry_run)
    with output.progress_bar("Copying") as on_progress, isolate.listening(on_progress):
        steps = plan.prepare_vault(create, dry_run)
    seen = visible.survey(plan.root)
    details: dict[str, object] = {"visible": seen, "replaced": plan.replaced or None}
    lines = visible.lines(seen, plan.root)
    if not dry_run:
        with output.progress_bar("Indexing") as on_progress, isolate.listening(on_progress):
            report = plan.context.look(index.index)
        details["index"] = report
        lines += summary(report, plan.root, _SKIPPED_SHOWN)
    steps += plan.register(dry_run)
    steps += semantic.apply(chosen, dry_run)
    if not dry_run:
        if chosen["model"]:
            embedded = embed(chosen["model"], plan.root)
            details["embedded"] = embedded
            lines.append(embedded_line(embedded))
        context = Context.load().but(root=plan.root)  # RADAR_VAULT may name another
        maintenance.leave_status(context, None)
        lines += _example(context)
    if by_git is not None:
        steps.append(git_sharing.turn(plan.root, by_git, dry_run))
    advice = [*plan.advice, *_import_advice(plan.root)]
    result = {"vault": plan.root, "dry_run": dry_run, "steps": steps, "advice": advice}
    output.report({**result, **details}, [*output.step_lines(steps, dry_run), *advice, *lines])


def _import_advice(root: str) -> list[str]:
    count = memories.count(root)
    if not count:
        return []
    return [
        f"Your agents keep {text.count(count, 'memory file')} on this machine. "
        "`radar-hooks import` shows what they would add to the vault."
    ]


def _example(context: Context) -> list[str]:
    drawn = context.look(sample.draw)
    if not drawn.get("line"):
        return []
    prompt = text.one_line(drawn["prompt"], _PROMPT_BYTES_SHOWN)
    return ["", f'Asked "{prompt}", your agent is now shown:', drawn["line"]]
