import click

from radar_hooks.core import text
from radar_hooks.core.errors import RadarError
from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import failed_jobs
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.hooks.briefing import alarms
from radar_hooks.index.build import troubles
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.catalog.index import IndexReport
from radar_hooks.runtime import isolate
from radar_hooks.setup.install import withdrawal
from radar_hooks.vault import choice, marker
from radar_hooks.vault.context import Context


@click.command("index")
@click.option("--rebuild", is_flag=True, help="Start from nothing.")
def command(rebuild: bool) -> None:
    """Bring the local index of each vault up to date, and list what was skipped.

    Example: radar-hooks index --rebuild
    """
    context = calls.context()
    others = [] if context.vault_name else choice.in_reach(context)
    if not others:
        output.report(*_update(context, rebuild))
        return
    results: dict[str, Json] = {}
    lines = []
    code = 0
    for one in [context, *(choice.by_name(context, name) for name in others)]:
        try:
            results[one.vault_name], said = _update(one, rebuild)
            lines += said
        except RadarError as error:  # a vault that is away must not leave the others stale
            results[one.vault_name] = {"error": error.message}
            output.warn(f"{_label(one)}{error.message}. {error.fix}")
            code = error.code
    output.report({**results.pop(""), "vaults": results}, lines)
    click.get_current_context().exit(code)


def _label(context: Context) -> str:
    return f"{context.vault_name}: " if context.vault_name else ""


def _update(context: Context, rebuild: bool) -> tuple[Json, list[str]]:
    with output.progress_bar("Indexing") as on_progress, isolate.listening(on_progress):
        report = choice.with_full_names(context, context.look(index.index, rebuild))
    failed_jobs.clear(context.root, "index")
    for warning in context.look(_warnings):
        output.warn(_label(context) + warning)
    for step in withdrawal.follow_ignore(context):
        output.warn(f"{_label(context)}`ignore` now keeps notes from agents, so we had to {step}")
    failed_jobs.clear(context.root, "grants")
    skipped = [{"path": path, "reason": why} for path, why in sorted(report["skipped"].items())]
    result = {**report, "skipped": skipped}
    lines = summary(report, context.root) + _left_out(report)
    if context.config["model"]:
        embedded = embed(context.config["model"], context.root)
        result["embedded"] = embedded
        lines.append(embedded_line(embedded))
    return result, lines


def _warnings(context: Context) -> list[str]:
    return [*alarms.misspelt(context), *troubles.lines(context.vault)]


def summary(report: IndexReport, root: str, most_skipped: int | None = None) -> list[str]:
    changes = f"{report['added']:,} added, {report['changed']:,} changed, "
    changes += f"{report['removed']:,} removed"
    lines = [f"Indexed {text.count(report['notes'], 'note')} in {root} ({changes})."]
    skipped = sorted(report["skipped"].items())
    lines += [f"  skipped {path}: {reason}" for path, reason in skipped[:most_skipped]]
    if most_skipped and len(skipped) > most_skipped:
        lines.append(f"  and {len(skipped) - most_skipped} more; `radar-hooks index` lists all")
    if report["excluded"]:
        lines.append(
            f"The hook leaves out {text.count(report['excluded'], 'excluded note')}, which "
            f"`search` still finds. `recall_excluded = true` in {marker.MARKER} brings them back."
        )
    return lines + report["editor_problems"]


def embed(model: str, root: str) -> int:
    """Wait until the helper has embedded every section, and return their number."""
    from radar_hooks.setup.install import semantic

    with output.progress_bar("Embedding") as on_progress:
        return semantic.catch_up(model, root, on_progress)


def embedded_line(sections: int) -> str:
    return f"Embedded {text.count(sections, 'section')}; the helper answers."


def _left_out(report: IndexReport) -> list[str]:
    """Say what the vault's own text and settings keep out of the index."""
    lines = [
        f"  skipped {path} from line {line} on: a comment starts there and is never closed"
        for path, line in sorted(report["unclosed_comments"].items())
    ]
    patterns = ", ".join(report["ignore"])
    if report["ignore_changed"]:
        lines.append(f"`ignore` has changed, and now leaves out: {patterns or 'nothing'}")
    elif patterns:
        lines.append(f"Left out by `ignore`: {patterns}")
    return lines
