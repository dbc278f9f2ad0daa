"""Before a prompt: new cards for this machine, and the results of the cards that it filed.

Parsing the board needs slow imports, so `card_watch` does it in a process of its own, and only
when the board has changed. That process outlives a deadline, and leaves its findings in a record.
"""

from __future__ import annotations

import _thread
import os
import time

from radar_hooks.core.store import cache, local
from radar_hooks.hooks.conversation import Record
from radar_hooks.runtime import spawn
from radar_hooks.vault import scope
from radar_hooks.vault.traces import away

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.records import CardRecord, Job
    from radar_hooks.hooks.seen import History
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.vault.context import Context
    from radar_hooks.vault.marker import Vault

NO_BOARD = "none"
MAX_BRIEFED = 6
_KEYS = {"reading", "setting", "path", "version", "known", "news"}
_MAX_LINES = 4
_RESERVE_SECONDS = 0.1  # for handing over the answer
_POLL_SECONDS = 0.005


def lines(context: Context, event: HookEvent, job: Job, history: History) -> list[str]:
    """Return the news, and note it in the history, which is stored only once it was printed.

    Call this after recall, since it may use the time that is left, and before `history.update`.
    """
    if job["probe"] or event["agent"] or not event["conversation"]:
        return []
    record = _wait_for_record(context, history, job["deadline"] - _RESERVE_SECONDS)
    if record is None:
        return []
    told = history.stored["told"]
    waiting = [key for key in record["news"] if key not in told]
    if not waiting:
        return []
    from radar_hooks.core.texts import board as texts
    from radar_hooks.core.texts import quoting

    language = context.vault.settings["language"]
    now = waiting[:_MAX_LINES]
    history.stored["told"] = told + now
    found = quoting.block(language, texts.NEWS.say(language), [record["news"][key] for key in now])
    if len(waiting) > len(now):
        found.append(texts.MORE_NEWS.say(language, count=len(waiting) - len(now)))
    return found


def belongs_here(vault: Vault, projects: list[str]) -> bool:
    """Outside any project all cards are told, since a project need not have a folder."""
    if not projects:
        return True
    if vault.viewer.projects:
        return not scope.other_projects(vault, {"projects": projects})
    return not scope.hides_project(vault, *projects)


def load(vault: Vault, key: str) -> CardRecord | None:
    return cards_of(Record(vault.root, key))


def cards_of(conversation: Record) -> CardRecord | None:
    found = conversation.stored["cards"]
    if found.keys() != _KEYS:
        return None
    return found  # type: ignore[return-value]


def store(conversation: Record, record: CardRecord) -> None:
    conversation.stored["cards"] = {**record, "reading": os.urandom(4).hex()}
    conversation.save()


def start_key(machine: str) -> str:
    """Return the key of the record with which the latest conversation without a briefing began."""
    return f"start-{local.key(machine.lower())}"


def blank(vault: Vault) -> CardRecord:
    board = vault.settings["board"]
    return {"reading": "", "setting": board, "path": board, "version": "", "known": [], "news": {}}


def version_of(vault: Vault, path: str) -> str:
    try:
        _, status = away.status(vault.root, path)
    except FileNotFoundError:
        return NO_BOARD
    return cache.stamp(status)


def _wait_for_record(context: Context, history: History, give_up: float) -> CardRecord | None:
    """A thread does the work, so that a drive that stalls now cannot cost the prompt its recall."""
    done = _thread.allocate_lock()  # `threading` is a slow import
    current: CardRecord | None = None

    def run() -> None:
        nonlocal current
        try:
            current = _current_record(context, history, give_up)
        except OSError:
            pass  # the next prompt tries again
        finally:
            done.release()

    done.acquire()
    _thread.start_new_thread(run, ())
    if not done.acquire(timeout=max(0.0, give_up - time.time())) or current is None:
        return load(context.vault, history.key)
    if cards_of(history) is None:
        history.stored["cards"] = dict(current)
    return current


def _current_record(context: Context, history: History, give_up: float) -> CardRecord | None:
    """Return the record if it fits the board. Otherwise have the board read, and wait for that."""
    vault = context.vault
    before = load(vault, history.key)
    record = before or load(vault, start_key(context.machine)) or blank(vault)
    board = vault.settings["board"]
    is_same_board = record["setting"] == board
    was_missing = is_same_board and record["version"] == NO_BOARD
    if was_missing and not os.path.lexists(vault.path(record["path"])):
        return record  # `version_of` would list a folder that may hold thousands of notes
    version = version_of(vault, record["path"])
    if is_same_board and version == record["version"]:
        return record
    if before is None and record["path"] != board:
        version = version_of(vault, board)
    if before is None and version == NO_BOARD:
        record = blank(vault)
        record["version"] = NO_BOARD
        return record
    local.make_parent(history.file)
    arguments = [history.key, history.stored["transcript"], history.stored["host"]]
    spawn.detach("radar_hooks.hooks.card_watch", vault.root, context.folder, *arguments)
    while time.time() < give_up and load(vault, history.key) == before:
        time.sleep(_POLL_SECONDS)
    return None
