"""What the briefing says of each added vault: where it lies, its alarms and its cards."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.core.texts import added_vaults, quoting
from radar_hooks.core.texts import session_start as texts
from radar_hooks.hooks.briefing import alarms, basics
from radar_hooks.hooks.briefing.board import BoardSection
from radar_hooks.hooks.briefing.briefing import Added, Briefing
from radar_hooks.index import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.across import Vaults
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.vault.context import Context

_SHARE = 0.4  # of the time that is left
_MAX_REASON_BYTES = 200


def read(vaults: Vaults, event: HookEvent, job: Job, cannot_refresh: dict[str, str]) -> Added:
    language = basics.last_language(vaults.first.root)

    def sections(context: Context) -> list[list[str]]:
        name = context.vault_name
        raised = alarms.lines(context, cannot_refresh.get(context.root, ""))
        if not store.state(context.root):
            raised.append(texts.NO_INDEX.say(language))
        if raised:
            raised = quoting.block(language, texts.ALARMS.say(language), raised)
        found = [
            raised,
            BoardSection(context, event, job).read(
                Briefing(context.vault, job["host"], lambda _: None)
            ),
        ]
        start = added_vaults.IN_VAULT.say(language, name=name)
        return [[f"{start} {lines[0]}", *lines[1:]] for lines in found if lines]

    answers = vaults.each(sections, vaults.all[1:], _SHARE)
    added = Added()
    for one in vaults.all[1:]:
        name = one.vault_name
        where = added_vaults.WHERE.say(language, name=name, root=text.printable(one.root))
        access = added_vaults.READ_ONLY if one.is_read_only else added_vaults.WRITABLE
        line = f"{where} {access.say(language, name=name)}"
        if one not in answers:
            why = text.one_line(vaults.why(one.root), _MAX_REASON_BYTES)
            line += " " + added_vaults.AWAY.say(language, why=why)
        added.essential.append(line)
        added.sections += answers.get(one, [])
    return added
