"""At the start of a session: what the vault is, how to use it, and what is waiting there."""

from __future__ import annotations

import time

from radar_hooks.core.store import failed_jobs, kinds, local
from radar_hooks.hooks import across, conversation, seen
from radar_hooks.hooks.briefing import alarms, basics, rules
from radar_hooks.hooks.briefing.board import BoardSection
from radar_hooks.hooks.briefing.briefing import Briefing, within_budget
from radar_hooks.hooks.briefing.project import ProjectSection
from radar_hooks.hooks.briefing.waiting import Waiting
from radar_hooks.runtime import spawn
from radar_hooks.vault import marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.index.records import Relations, Rule
    from radar_hooks.vault.context import Context

_HEAD_START = 1 / 3  # of the time that is left
_RULES_SHARE = 0.4  # of the time, with several vaults
_MOST_UNINDEXED = 20


def handle(
    context: Context, event: HookEvent, job: Job, send_draft: Callable[[HookResult], None]
) -> HookResult:
    if event["source"] in ("compact", "clear"):
        seen.settle(context, job["host"], event, job["deadline"], after=event["source"])
        conversation.note_rules(context.root, event, are_lacking=False)
    vaults = across.Vaults(context, job)
    if vaults.are_several:
        return _of_several(vaults, event, job)
    briefing = Briefing(context.vault, job["host"], send_draft)
    cannot_refresh = _start_jobs(vaults, event, job).get(context.root, "")

    def read_rules() -> list[str]:
        return rules.lines({context: _rules_in(context)})

    return _fill(briefing, context, event, job, read_rules, cannot_refresh)


def _of_several(vaults: across.Vaults, event: HookEvent, job: Job) -> HookResult:
    """The rules of all share one limit. The project's state is the first vault's alone."""
    from radar_hooks.hooks.briefing import added as added_vaults

    context = vaults.first
    cannot_refresh = _start_jobs(vaults, event, job)
    in_force = vaults.each(_rules_in, share=_RULES_SHARE)
    rule_lines = rules.lines(in_force)
    added = added_vaults.read(vaults, event, job, cannot_refresh)
    drafts: list[HookResult] = []

    def brief(_: Context) -> HookResult:
        briefing = Briefing(context.vault, job["host"], drafts.append, added)
        problem = cannot_refresh.get(context.root, "")
        return _fill(briefing, context, event, job, lambda: rule_lines, problem)

    result = vaults.each(brief, [context]).get(context) or (drafts and drafts[-1])
    if not result:
        opening = basics.without_vault(context.root, job["host"], vaults.why(context.root))
        text = within_budget([opening, *added.essential, *rule_lines], added.sections)
        result = {"outcome": "incomplete", "context": text}
    own: dict[str, HookResult] = {one.root: {"outcome": "briefed"} for one in in_force}
    own[context.root] = {"outcome": result["outcome"]}
    return vaults.report(result, own)


def _start_jobs(vaults: across.Vaults, event: HookEvent, job: Job) -> dict[str, str]:
    """Return why a vault's refresh cannot start. This forks, so it comes before any thread."""
    cannot_refresh = {}
    if not job["probe"]:
        try:
            cannot_refresh = vaults.refresh(event["source"] != "compact", vaults.first.folder)
            _prepare_session(vaults.first)
        except OSError:
            pass  # a full home folder must not cost the briefing
    return cannot_refresh


def _fill(
    briefing: Briefing,
    context: Context,
    event: HookEvent,
    job: Job,
    read_rules: Callable[[], list[str]],
    cannot_refresh: str,
) -> HookResult:
    vault = context.vault
    try:
        if not job["probe"]:
            basics.remember_language(vault.root, vault.settings["language"])
    except OSError:
        pass  # a full home folder must not cost the briefing
    cards = BoardSection(context, event, job)
    briefing.read_aside("alarms", lambda: alarms.lines(context, cannot_refresh))
    briefing.read_aside("board", lambda: cards.read(briefing))
    # On a busy machine, further imports would take the processor from the nearly finished board.
    briefing.wait_for("board", (job["deadline"] - time.time()) * _HEAD_START)
    relations = _open_index(briefing, vault)
    briefing.read_aside("rules", read_rules)
    briefing.read_aside(
        "resume",
        lambda: ProjectSection(context, context.folder, relations).read(keep=not job["probe"]),
    )
    result = briefing.finish()
    cards.note_shown(result["context"])
    return result


def _rules_in(context: Context) -> dict[str, Rule]:
    return rules.in_force(context.vault, _unindexed(context.vault))


def _unindexed(vault: marker.Vault) -> list[str]:
    """Return the notes that other machines wrote last, and that the index here still lacks."""
    from radar_hooks.index.fresh import recent_writes

    announced = recent_writes.announced(recent_writes.files(vault))
    paths = [write.path for write in recent_writes.pending(vault.root, announced)]
    newest = paths[:_MOST_UNINDEXED]
    return [path for path in newest if recent_writes.is_reached_directly(vault, path)]


def _prepare_session(context: Context) -> None:
    if local.names(kinds.OUTBOX.folder()):
        spawn.background("outbox", context.root)
    else:
        failed_jobs.clear(context.root, "outbox")
    if context.config["model"]:
        from radar_hooks.index.meaning.client import Question

        # This warms the helper for the first prompt.
        Question(context.config["model"], context.root, "").close()


def _open_index(briefing: Briefing, vault: marker.Vault) -> dict[str, Relations] | None:
    """Open what recall needs, so as to promise none that would fail. Return the relations."""
    from radar_hooks.index.language.lexicon import Lexicon
    from radar_hooks.index.store import Index

    try:
        Lexicon()
        index = Index(vault.root)
    except BaseException as error:  # a Tantivy panic is no Exception
        briefing.fail("index", error)
        return None
    briefing.note_count = index.state["notes"]
    counts = kinds.AWAITING.inside(index.folder)
    briefing.waiting = Waiting(vault.root, counts, vault.settings["language"], time.time())
    briefing.put("index", [])
    return index.relations
