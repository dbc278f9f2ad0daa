import click

from radar_hooks.base import config, text
from radar_hooks.commands import common
from radar_hooks.knowledge import finding


@click.command()
@click.option("--rebuild", is_flag=True, help="Start from nothing.")
@common.json_option
def index(rebuild: bool) -> None:
    """Bring the local index up to date, and list what was skipped.

    Example: radar-hooks index --rebuild
    """
    root = config.load()["vault"]
    result = common.look(finding.index, rebuild)
    skipped = [{"path": path, "reason": reason} for path, reason in sorted(result["skipped"].items())]
    common.report({**result, "skipped": skipped}, summary(result, root))


def summary(result: common.Json, root: str, most: int | None = None) -> list[str]:
    changes = ", ".join(f"{result[name]:,} {name}" for name in ("added", "changed", "removed"))
    skipped = [f"  skipped {path}: {reason}" for path, reason in sorted(result["skipped"].items())]
    rest = [f"  and {len(skipped) - most} more; `radar-hooks index` lists all"] if most and skipped[most:] else []
    return [f"Indexed {text.count(result['notes'], 'note')} in {root} ({changes}).", *skipped[:most], *rest]
