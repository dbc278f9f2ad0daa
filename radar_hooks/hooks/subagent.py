"""A subagent gets no briefing, so it gets a pointer and the standing rules."""

from __future__ import annotations

from radar_hooks.core.texts import openings, quoting
from radar_hooks.hooks import across
from radar_hooks.hooks.briefing import basics, rules
from radar_hooks.hosts import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context


def handle(context: Context, event: HookEvent, job: Job) -> HookResult:
    vaults = across.Vaults(context, job)
    in_force = vaults.each(lambda one: rules.in_force(one.vault))
    if not in_force:
        return vaults.report({"outcome": "timeout"})
    language = next(iter(in_force)).vault.settings["language"]
    pointer = openings.SUBAGENT.say(language, root=across.places(in_force), cli=command.cli())
    lines = [f"{pointer} {quoting.MARK.say(language)}.", *rules.lines(in_force)]
    return vaults.report({"outcome": "briefed", "context": basics.SEPARATOR.join(lines)})
