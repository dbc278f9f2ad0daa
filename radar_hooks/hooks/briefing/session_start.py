"""At the start of a session: what the vault is, how to use it, and what is waiting there."""

from __future__ import annotations

import time

from radar_hooks.core.store import failed_jobs, kinds, local
from radar_hooks.hooks import background, conversation, seen
from radar_hooks.hooks.briefing import alarms, basics, rules
from radar_hooks.hooks.briefing.board import BoardSection
from radar_hooks.hooks.briefing.briefing import Briefing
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
    from radar_hooks.index.records import Relations
    from radar_hooks.vault.context import Context

_HEAD_START = 1 / 3  # of the time that is left
_MOST_UNINDEXED = 20


def handle(
    context: Context, event: HookEvent, job: Job, send_draft: Callable[[HookResult], None]
) -> HookResult:
    if event["source"] in ("compact", "clear"):
        seen.settle(context, job["host"], event, job["deadline"], after=event["source"])
        conversation.note_rules(context.root, event, are_lacking=False)
    vault = context.vault
    briefing = Briefing(vault, job["host"], send_draft)
    cannot_refresh = ""
    if not job["probe"]:
        try:  # both fork, so they come before any thread
            is_new = event["source"] != "compact"
            cannot_refresh = background.refresh(vault.root, force=is_new, cwd=context.folder)
            _prepare_session(context)
        except OSError:
            pass  # a full home folder must not cost the briefing
    cards = BoardSection(context, event, job)
    briefing.read_aside("alarms", lambda: alarms.lines(context, cannot_refresh))
    briefing.read_aside("board", lambda: cards.read(briefing))
    # On a busy machine, further imports would take the processor from the nearly finished board.
    briefing.wait_for("board", (job["deadline"] - time.time()) * _HEAD_START)
    relations = _open_index(briefing, vault)
    briefing.read_aside("rules", lambda: rules.lines(context, _unindexed(vault)))
    briefing.read_aside(
        "resume",
        lambda: ProjectSection(context, context.folder, relations).read(keep=not job["probe"]),
    )
    result = briefing.finish()
    cards.note_shown(result["context"])
    return result


def _unindexed(vault: marker.Vault) -> list[str]:
    """Return the notes that other machines wrote last, and that the index here still lacks."""
    from radar_hooks.index.fresh import recent_writes

    announced = recent_writes.announced(recent_writes.files(vault))
    paths = [write.path for write in recent_writes.pending(vault.root, announced)]
    newest = paths[:_MOST_UNINDEXED]
    return [path for path in newest if recent_writes.is_reached_directly(vault, path)]


def _prepare_session(context: Context) -> None:
    vault = context.vault
    if local.names(kinds.OUTBOX.folder()):
        spawn.background("outbox", vault.root)
    else:
        failed_jobs.clear(vault.root, "outbox")
    if context.config["model"]:
        from radar_hooks.index.meaning.client import Question

        # This warms the helper for the first prompt.
        Question(context.config["model"], vault.root, "").close()
    basics.remember_language(vault.root, vault.settings["language"])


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
