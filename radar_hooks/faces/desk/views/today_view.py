"""What the page Today shows of the vault, and of this machine."""

import posixpath
import time
from collections import Counter
from dataclasses import dataclass
from typing import TypedDict

from radar_hooks.core import actor, outcomes
from radar_hooks.core.errors import Refused, Unreachable
from radar_hooks.core.secrets import secrets
from radar_hooks.core.settings.records import Outcome
from radar_hooks.handover.board import overview
from radar_hooks.handover.board.card import Card, Signature
from radar_hooks.knowledge.catalog import index, waiting
from radar_hooks.knowledge.review import queue
from radar_hooks.knowledge.upkeep import machines
from radar_hooks.operations.delivery import outbox
from radar_hooks.setup.jobs import status
from radar_hooks.setup.jobs.status import JobStatus
from radar_hooks.vault import alarms, create
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.marker import Vault

_NAMED = 3  # notes that stand for the rest
_FINISHED_SECONDS = 7 * outcomes.DAY
_FAILURES_IN_A_ROW = 3


class CardNews(TypedDict):
    id: str
    title: str
    machine: str
    at: float
    result: str


class VaultToday(TypedDict):
    notes: int
    is_empty: bool
    alarms: list[str]
    board_problems: list[str]
    decisions: dict[str, int]  # how many of each kind
    inbox: int
    old_inbox: int
    oldest: list[str]  # the names of a few old inbox notes
    old_claims: list[CardNews]
    finished: list[CardNews]
    machines: list[machines.Machine]


@dataclass
class MachineToday:
    """None of this needs the drive."""

    alarms: list[str]
    outbox: list[str]  # where each waiting text is to go
    jobs: list[JobStatus]
    runs: dict[str, status.Run | None]  # the last of each job
    last_prompt: Outcome | None
    last_prompt_failed: bool
    hooks_keep_failing: bool


def of_vault(context: Context) -> VaultToday:
    vault = context.vault
    now = time.time()
    notes = index.note_set(vault)
    old_from = waiting.inbox_old_from(notes)
    old = sorted((moment, path) for path, moment in old_from.items() if moment <= now)
    cards, board_problems = _board(vault)
    ours = (create.STARTER, vault.settings["board"])
    return {
        "notes": len(notes.signatures),
        "is_empty": not cards and all(path in ours for path in notes.signatures),
        "alarms": [secrets.mask(alarm) for alarm in alarms.raised(vault)],
        "board_problems": board_problems,
        "decisions": Counter(item["kind"] for item in queue.items(notes, now)),
        "inbox": len(old_from),
        "old_inbox": len(old),
        "oldest": [_name(path) for _, path in old[:_NAMED]],
        "old_claims": _old_claims(vault, cards, now),
        "finished": _finished(vault, cards, now),
        "machines": machines.read(vault),
    }


def _name(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _board(vault: Vault) -> tuple[list[Card], list[str]]:
    """A board that cannot be read is one more thing that needs the person."""
    try:
        board = overview.load(vault)
    except (Refused, Unreachable) as error:
        return [], [error.message]
    return board.cards, overview.problems(vault, board)


def _old_claims(vault: Vault, cards: list[Card], now: float) -> list[CardNews]:
    found = []
    for card in cards:
        if card.claims and not card.is_done and overview.describe(card, vault, now)["old_claim"]:
            found.append(_news(vault, card, card.claims[0], now))
    return sorted(found, key=lambda news: news["at"])


def _finished(vault: Vault, cards: list[Card], now: float) -> list[CardNews]:
    """What a person has finished is no news to them."""
    found = []
    for card in cards:
        signatures = card.signatures("done-by")
        if not card.is_done or not signatures or actor.is_person(signatures[-1].actor):
            continue
        if now - (dates.moment(signatures[-1].at) or 0) < _FINISHED_SECONDS:
            found.append(_news(vault, card, signatures[-1], now))
    return sorted(found, key=lambda news: -news["at"])


def _news(vault: Vault, card: Card, signature: Signature, now: float) -> CardNews:
    view = overview.describe(card, vault, now)
    return {
        "id": view["id"],
        "title": view["title"],
        "machine": signature.machine,
        "at": dates.moment(signature.at) or now,
        "result": view["result"],
    }


def of_machine(context: Context, now: float) -> MachineToday:
    prompts = []
    for entry in outcomes.recent():
        # A skipped prompt never looked, so it proves nothing.
        if entry["event"] == "prompt" and entry["outcome"] != "skipped":
            prompts.append(entry)
    failed = [entry["outcome"] not in outcomes.HEALTHY for entry in prompts[-_FAILURES_IN_A_ROW:]]
    return MachineToday(
        alarms=alarms.from_watchdogs(None),
        outbox=[secrets.mask(outbox.destination(one)) for one in outbox.waiting(context.root)],
        jobs=status.status(context.config["schedule"], now),
        runs={job: status.last_run(job) for job in context.config["schedule"].get("jobs", [])},
        last_prompt=prompts[-1] if prompts else None,
        last_prompt_failed=any(failed[-1:]),
        hooks_keep_failing=sum(failed) == _FAILURES_IN_A_ROW,
    )
