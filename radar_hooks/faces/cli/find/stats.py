import time

import click

from radar_hooks.core import outcomes, text
from radar_hooks.core.errors import RadarError
from radar_hooks.faces.cli.shared import calls, output
from radar_hooks.hooks import stats
from radar_hooks.knowledge.notes.mute import worth_muting
from radar_hooks.vault import choice

_MAX_LISTED = 10


@click.command("stats")
@click.option(
    "--days", type=click.IntRange(1, 36_500), default=30, show_default=True, help="The period."
)
def command(days: int) -> None:
    """Show how often the hooks spoke, and whether that helped.

    The figures are this machine's own, and never leave it.

    Example: radar-hooks stats --days 7
    """
    found = stats.stats(calls.context(), since=time.time() - days * outcomes.DAY)
    if found["notes"] and not calls.context().is_person:
        found["notes"] = _for_agent(found["notes"])
        found["never_opened"] = [one for one in found["never_opened"] if one in found["notes"]]
    if found["never_opened"]:
        found["never_opened"] = _still_shown(found["never_opened"])
    found = choice.with_full_names(calls.context(), found)
    output.report({"days": days, **found}, _lines(found, days))


def _for_agent(notes: list[stats.NoteStats]) -> list[stats.NoteStats]:
    try:
        return calls.context().look(stats.to_name, notes)
    except RadarError as error:
        output.warn(f"no notes are listed, since {error.message}")
        return []


def _still_shown(notes: list[stats.NoteStats]) -> list[stats.NoteStats]:
    try:
        paths = calls.context().look(worth_muting, [note["path"] for note in notes])
    except RadarError as error:
        output.warn(
            f"warnings and notes that are muted or gone may be listed too, since {error.message}"
        )
        return notes
    return [note for note in notes if note["path"] in paths]


def _lines(found: stats.Stats, days: int) -> list[str]:
    if found["since"] is None:
        silent = f"The prompt hook has seen no prompt here within {text.count(days, 'day')}."
        return [silent, *_warning_lines(found)]
    since = time.strftime("%Y-%m-%d", time.localtime(found["since"]))
    share = found["spoke"] / found["prompts"]
    prompts = text.count(found["prompts"], "prompt")
    lines = [
        f"Since {since} the hook spoke on {found['spoke']:,} of {prompts} ({share:.0%}), "
        f"which cost about {found['tokens']:,} tokens.",
        f"It showed a note {text.count(found['shown'], 'time')}, "
        f"and the agent then opened it {text.count(found['opened'], 'time')}.",
        *_warning_lines(found),
    ]
    opened = [note for note in found["notes"] if note["opened"]]
    opened.sort(key=lambda note: -note["opened"])
    lines += _table("Opened after they were shown:", opened)
    lines += _table("Often shown and never opened:", found["never_opened"])
    if found["never_opened"]:
        lines.append("The line alone may have helped. If not, use `radar-hooks mute NOTE`.")
    return lines


def _warning_lines(found: stats.Stats) -> list[str]:
    lines = []
    for warnings, what, repeat in (
        (found["holds"], "A command was held", "ran it anyway"),
        (found["failures"], "A failed command brought a note", "met the error again"),
    ):
        if warnings["given"]:
            lines.append(
                f"{what} {text.count(warnings['given'], 'time')}. "
                f"The agent then did something else {text.count(warnings['avoided'], 'time')}, "
                f"and {repeat} {text.count(warnings['repeated'], 'time')}."
            )
    return lines


def _table(title: str, notes: list[stats.NoteStats]) -> list[str]:
    if not notes:
        return []
    lines = ["", title, "  shown  opened  note"]
    for note in notes[:_MAX_LISTED]:
        lines.append(f"  {note['shown']:>5}  {note['opened']:>6}  {note['path']}")
    if len(notes) > _MAX_LISTED:
        lines.append(f"  and {len(notes) - _MAX_LISTED:,} more, which --json lists")
    return lines
