"""At the start of a session: what the vault is and how to use it."""

from __future__ import annotations

import time

from radar_hooks.base import local, spawn, text
from radar_hooks.base.fastjson import Json
from radar_hooks.events import seen, upkeep
from radar_hooks.hosts import command
from radar_hooks.search.lexicon import Lexicon
from radar_hooks.search.store import Index
from radar_hooks.vault import alarms, marker

MAX_BYTES = 4000
_MARGIN = 0.06  # seconds before the deadline
_BASICS = {
    "en": (
        "radar-hooks: the memory shared by all agents and machines is the Markdown vault {root} ({notes} notes).",
        'Matching lines are shown before each prompt. To look for more: {cli} search "words"',
        "On intentions, decisions and history the document wins; on a machine's current state the measurement wins, "
        "and then the document is corrected.",
        'Write down decisions, causes and fixes that a later session needs, with the text on stdin: {cli} add "TITLE" '
        "--kind dated (can go out of date) or durable (a principle).",
        'Never edit notes directly. Add to one with `append NOTE`; flag a wrong one: `correct NOTE --reason "..."`.',
    ),
    "de": (
        "radar-hooks: Das Gedächtnis aller Agenten und Rechner ist der Markdown-Vault {root} ({notes} Notizen).",
        'Passende Zeilen erscheinen vor jedem Prompt. Weitersuchen: {cli} search "Wörter"',
        "Bei Absichten, Entscheidungen und Geschichte gilt das Dokument; beim aktuellen Zustand eines Rechners gilt "
        "die Messung, und danach wird das Dokument korrigiert.",
        'Halte Entscheidungen, Ursachen und Lösungen für spätere Sitzungen fest, Text auf stdin: {cli} add "TITEL" '
        "--kind dated (kann veralten) oder durable (ein Grundsatz).",
        'Notizen nie direkt ändern. Ergänzen: `append NOTIZ`; als falsch markieren: `correct NOTIZ --reason "..."`.',
    ),
}


def handle(config: Json, event: Json) -> Json:
    if event["source"] in ("compact", "clear"):
        local.remove(seen.path(event))
    vault = marker.reach(config["vault"])
    if not event["probe"]:
        upkeep.refresh(vault.root, force=event["source"] != "compact")
        if local.names(local.state_path("outbox")):
            spawn.background("outbox", vault.root)
        if config["model"]:
            from radar_hooks.search.semantic.client import Question

            Question(config["model"], vault.root, "").close()  # so that the helper is warm for the first prompt
        seen.prune()
    Lexicon()
    index = Index(vault.root)  # no briefing promises a recall that would not work
    notes = index.state["notes"]
    names = {"root": text.printable(vault.root), "notes": notes, "cli": command.cli()}
    lines = [line.format(**names) for line in _BASICS[vault.settings["language"]]]
    sections = _sections(vault, config, {**event, "relations": index.relations})
    raised = alarms.raised(vault)[:2]
    return {"outcome": "briefed", "context": within_budget([lines, raised, *sections]), "message": "\n".join(raised)}


def _sections(vault: marker.Vault, config: Json, event: Json) -> list[list[str]]:
    """They read the drive side by side. One that fails or is late says so, and costs the others nothing."""
    import threading

    from radar_hooks.events import handover

    makers = {"resume": handover.resume_point, "board list": handover.cards}
    sections = {name: [f"Not read in time; run `{name}`."] for name in makers}

    def make(name: str) -> None:
        try:
            sections[name] = makers[name](vault, config, event)
        except Exception:
            sections[name] = [f"Could not be read; run `{name}`."]

    threads = [threading.Thread(target=make, args=(name,), daemon=True) for name in makers]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(0, event["deadline"] - _MARGIN - time.time()))
    return list(sections.values())


def within_budget(sections: list[list[str]]) -> str:
    """The first section whole; the others share what is left, line by line."""
    kept = [sections[0], *([] for _ in sections[1:])]
    room = MAX_BYTES - text.size("\n- ".join(sections[0]))
    for row in range(max(map(len, sections))):
        for lines, taken in zip(sections[1:], kept[1:], strict=True):
            if len(taken) == row < len(lines) and text.size(lines[row]) + 3 <= room:
                taken.append(lines[row])
                room -= text.size(lines[row]) + 3
    return "\n- ".join([line for lines in kept for line in lines])  # list items, by which recall knows our text again
