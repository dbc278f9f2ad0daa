import contextlib
import json

import click

from radar_hooks.core.errors import BadConfig, Refused
from radar_hooks.core.settings import config
from radar_hooks.faces.cli.shared import output
from radar_hooks.hooks.run import LONGEST_MS


@click.command("config")
@click.argument("key", required=False, type=click.Choice(list(config.SETTINGS)), metavar="[KEY]")
@click.argument("value", required=False)
def command(key: str | None, value: str | None) -> None:
    """Show or change this machine's settings.

    Example: radar-hooks config deadline_ms 800
    """
    if key and value is not None:
        _change(key, value)
    names = ["vault", *config.SETTINGS]
    if key:
        names = [key]
    values = config.complete(config.stored())
    shown = {name: values.get(name) for name in names}
    lines = [f"{name} = {json.dumps(shown[name], ensure_ascii=False)}" for name in names]
    output.report(shown, lines)


def _change(key: str, typed: str) -> None:
    value: object = typed
    if not isinstance(config.SETTINGS[key], str):
        with contextlib.suppress(ValueError):  # saving refuses it, and says what is wanted
            value = json.loads(typed)
    if key in LONGEST_MS and isinstance(value, int) and value > LONGEST_MS[key]:
        raise Refused(
            f"cannot set `{key}` to {value}: hosts end a hook after 10 s, start-up included",
            f"Make it {LONGEST_MS[key]} or less.",
        )
    try:
        config.save({**config.stored(), key: value})
    except BadConfig as error:
        raise Refused(error.message, error.fix) from error
