"""The briefing's sections on the board and the current project, read straight from the vault."""

import contextlib
import time
from typing import Any

from radar_hooks.base import actor, local, text
from radar_hooks.base.errors import RadarError
from radar_hooks.board import kanban, overview
from radar_hooks.continuity import activity, cache, lineage, merging, observing, points, projects
from radar_hooks.knowledge import repositories
from radar_hooks.vault.marker import Vault

Json = dict[str, Any]
_CARDS = 6


def cards(vault: Vault, config: Json, event: Json) -> list[str]:
    german, machine = vault.settings["language"] == "de", actor.label(config["machine"]).lower()
    board = overview.load(vault)
    first = board.lane_for(kanban.OPEN)
    shown = []
    for card in board.cards:
        found = overview.describe(card, vault, time.time())
        holder, meant = (found["claimed_by"] or "").lower(), card.machine.lower()
        live = card.lane is first or card.lane.role in (kanban.OPEN, kanban.DOING)
        if not card.is_done and (holder == machine or (not holder and (meant == machine or (not meant and live)))):
            shown.append((not holder, not meant, found))
    if not shown:
        return []
    lead = (
        "Karten für diesen Rechner; vor Arbeitsbeginn beanspruchen"
        if german
        else "Cards for this machine; claim before starting"
    )
    lines = [f"{lead}: `board claim ID` ({len(shown)}; `board list`)"]
    lines += [text.one_line(problem, 200) for problem in overview.problems(vault, board)[:2]]
    return lines + [_card(found) for *_, found in sorted(shown, key=lambda row: row[:2])[:_CARDS]]


def _card(card: Json) -> str:
    state = f"claimed here {card['claimed_at'] or ''}{', old' * card['old_claim']}" if card["claimed_by"] else "open"
    more = [
        f"{key.replace('_', ' ')}: {text.one_line(card[key], 110)}" for key in ("finding", "done_when") if card[key]
    ]
    return text.one_line("; ".join([f"{card['id']} [{state}] {text.one_line(card['title'], 100)}", *more]), 400)


def _project(vault: Vault, config: Json, cwd: str) -> Json | None:
    """A clone that is not registered here yet is only asked for its name."""
    if project := projects.around(config, cwd):
        return project
    top = repositories.top_of(cwd) if cwd else None
    if not top or not local.names(vault.path(activity.FOLDER)):
        return None
    return projects.identify(top)


def resume_point(vault: Vault, config: Json, event: Json) -> list[str]:
    if not (project := _project(vault, config, event["cwd"])):
        return []
    project = lineage.current(project)
    own = {**activity.empty(project, actor.label(config["machine"])), "seen": observing.session_statements(project)}
    records, unreadable = activity.around(vault, own)
    (wanted,) = merging.named_in(records).values()
    with cache.opened(vault.root, patience=0.05) as stored:
        known = stored.notes()
    notes: dict[str, Json] = {}
    for path, entry in sorted(known.items(), key=lambda item: not item[1][1]["page"]):
        if merging.belongs(entry[1], wanted) and len(notes) < 12:
            with contextlib.suppress(OSError, RadarError):
                notes[path] = merging.with_doubts(
                    merging.read_note(vault, path, entry)[1], event["relations"].get(path, {})
                )
                wanted.names.update(entry[1]["names"] if entry[1]["page"] else ())
    merged, _ = merging.merge(vault, records, notes)
    found = sorted(merged[0].statements, key=lambda statement: -statement.at)
    point = points.of(merged[0], found, time.time(), vault.settings["idle_minutes"])
    german = vault.settings["language"] == "de"
    lines = [points.line(label, one, 240) for label, one in points.rows(point, german)]
    lines += [f"Could not read {text.one_line(what, 160)}" for what in unreadable + point["unreadable"]]
    name = text.one_line(project["name"], 60)
    lead = (
        f"Stand von {name} (nur `confirmed` ist Tatsache"
        if german
        else f"Where {name} stands (only `confirmed` is fact"
    )
    return [f"{lead}; `resume`, `checkpoint TEXT --commit HEAD --next TEXT`):", *lines] if lines else []
