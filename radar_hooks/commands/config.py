import json
from typing import Any

import click

from radar_hooks.base import config
from radar_hooks.base.errors import BadConfig, Refused
from radar_hooks.commands import output


@click.command("config")
@click.argument("key", required=False, type=click.Choice(list(config.SETTINGS)), metavar="[KEY]")
@click.argument("value", required=False)
@output.json_option
def config_command(key: str | None, value: str | None) -> None:
    """Show or change this machine's settings.

    Example: radar-hooks config deadline_ms 800
    """
    if key and value is not None:
        try:
            config.save({**config.stored(), key: _typed(value, config.SETTINGS[key])})
        except BadConfig as error:
            raise Refused(error.message, error.fix) from error
    values = config.complete(config.stored())
    shown = {name: values[name] for name in ([key] if key else ["vault", *config.SETTINGS])}
    output.report(
        shown,
        [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in shown.items()],
    )


def _typed(value: str, default: object) -> Any:
    if isinstance(default, str):
        return value
    try:
        return json.loads(value)
    except ValueError:
        return (
            [part.strip() for part in value.split(",") if part.strip()]
            if isinstance(default, list)
            else value
        )
