import click

from radar_hooks.base import config, text
from radar_hooks.catalog import index as finding
from radar_hooks.commands import output


@click.command()
@click.option("--rebuild", is_flag=True, help="Start from nothing.")
@output.json_option
def index(rebuild: bool) -> None:
    """Bring the local index up to date, and list what was skipped.

    Example: radar-hooks index --rebuild
    """
    settings = config.load()
    root = settings["vault"]
    result = output.look(finding.index, rebuild)
    skipped = [
        {"path": path, "reason": reason} for path, reason in sorted(result["skipped"].items())
    ]
    lines = summary(result, root) + _left_out(result) + embed(result, settings["model"], root)
    output.report({**result, "skipped": skipped}, lines)


def _left_out(result: output.Json) -> list[str]:
    """What the vault's own text and settings keep out of the index."""
    lines = []
    for path, line in sorted(result["unclosed_comments"].items()):
        lines.append(
            f"  skipped {path} from line {line} on: a comment starts there and is never closed"
        )
    patterns = ", ".join(result["ignore"])
    if result["ignore_changed"]:
        lines.append(f"`ignore` has changed, and now leaves out: {patterns or 'nothing'}")
    elif patterns:
        lines.append(f"Left out by `ignore`: {patterns}")
    return lines


def embed(result: output.Json, model: str, root: str) -> list[str]:
    """With recall by meaning, wait for the helper and add its count to the result."""
    if not model:
        return []
    from radar_hooks.install import semantic

    with output.progress_bar("Embedding") as on_progress:
        result["embedded"] = semantic.catch_up(model, root, on_progress)
    return [f"Embedded {text.count(result['embedded'], 'section')}; the helper answers."]


def summary(result: output.Json, root: str, most: int | None = None) -> list[str]:
    changes = ", ".join(f"{result[name]:,} {name}" for name in ("added", "changed", "removed"))
    skipped = [f"  skipped {path}: {reason}" for path, reason in sorted(result["skipped"].items())]
    rest = (
        [f"  and {len(skipped) - most} more; `radar-hooks index` lists all"]
        if most and skipped[most:]
        else []
    )
    return [
        f"Indexed {text.count(result['notes'], 'note')} in {root} ({changes}).",
        *skipped[:most],
        *rest,
    ]
