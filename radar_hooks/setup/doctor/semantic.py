"""Prove recall by meaning with a question that shares no word with its note."""

import os

from radar_hooks.core import text
from radar_hooks.core.check import Check
from radar_hooks.core.errors import RadarError
from radar_hooks.core.settings.records import Config
from radar_hooks.core.store import kinds, local
from radar_hooks.index import search
from radar_hooks.index.meaning import client
from radar_hooks.index.records import SearchResult
from radar_hooks.knowledge.catalog import index
from radar_hooks.runtime import isolate
from radar_hooks.setup.install import model, semantic
from radar_hooks.vault import marker

_PATIENCE_SECONDS = 30
# Nobody knows other words for the user's own notes, so the proof has a small vault of its own.
_QUESTION = "automobile repair costs"
_TARGET = "3.md"
_NOTES = {
    "1.md": "Water the tomatoes every evening in July.",
    "2.md": "The database is dumped at midnight.",
    _TARGET: "The mechanic charged 400 euros to fix my car.",
    "4.md": "Violin lessons start again after the holidays.",
}


def check_search_mode(settings: Config) -> Check:
    if not settings["model"]:
        return Check("search mode", True, "plain; `install --semantic` adds recall by meaning")
    try:
        model.check_extra()
        sections = text.count(_count_sections(settings), "section")
        _find_by_meaning(settings["model"])
    except RadarError as error:
        return Check.failed("search mode", error)
    proof = f'"{_QUESTION}" found "{_NOTES[_TARGET]}"'
    return Check("search mode", True, f"semantic, {sections}, {settings['model_name']}: {proof}")


def _count_sections(settings: Config) -> int:
    question = client.Question(
        settings["model"], settings["vault"], _QUESTION, wait=_PATIENCE_SECONDS
    )
    answer = question.answer([], 1, _PATIENCE_SECONDS + 2)
    if question.problem:
        raise RadarError(
            f"semantic is configured, but plain search answers: {question.problem}",
            semantic.REPAIR,
        )
    return int(answer.get("total", 0))


def _find_by_meaning(model_key: str) -> None:
    root = kinds.PROOF.path()
    found = isolate.call(_prove, root, model_key, drive=root, limit=2 * _PATIENCE_SECONDS)
    best = [hit["path"] for hit in found["hits"][:1]]
    if found["mode"] != "semantic" or best != [_TARGET]:
        why = found.get("fallback", "the model does not tell the notes apart")
        raise RadarError(
            f'semantic is configured, but "{_QUESTION}" misses its note: {why}', semantic.REPAIR
        )


def _prove(root: str, model_key: str) -> SearchResult:
    for name, line in {**_NOTES, marker.MARKER: "format = 1"}.items():
        local.write_bytes(os.path.join(root, name), line.encode())
    vault = marker.reach(root)
    index.refresh(vault)
    return search.search(vault, _QUESTION, model=model_key)
