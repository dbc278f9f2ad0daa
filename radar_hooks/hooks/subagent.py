"""A subagent gets no briefing, so it gets a pointer and the standing rules."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.core.texts import openings, quoting
from radar_hooks.hooks.briefing import basics, rules
from radar_hooks.hosts import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context


def handle(context: Context, event: HookEvent, job: Job) -> HookResult:
    vault = context.vault
    language = vault.settings["language"]
    pointer = openings.SUBAGENT.say(language, root=text.printable(vault.root), cli=command.cli())
    lines = [f"{pointer} {quoting.MARK.say(language)}.", *rules.lines(context)]
    return {"outcome": "briefed", "context": basics.SEPARATOR.join(lines)}
