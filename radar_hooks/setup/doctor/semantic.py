"""Prove recall by meaning with a question that shares no word with its note."""

import os

from radar_hooks.core import text
from radar_hooks.core.check import Check
from radar_hooks.core.errors import RadarError
from radar_hooks.core.store import kinds, local
from radar_hooks.index import search
from radar_hooks.index.meaning import client
from radar_hooks.index.records import SearchResult
from radar_hooks.knowledge.catalog import index
from radar_hooks.setup.install import model, semantic
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context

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


def check_search_mode(context: Context) -> Check:
    if not context.config["model"]:
        return Check("search mode", True, "plain; `install --semantic` adds recall by meaning")
    try:
        model.check_extra()
        sections = text.count(_count_sections(context), "section")
        _find_by_meaning(context)
    except RadarError as error:
        return Check.failed("search mode", error)
    proof = f'"{_QUESTION}" found "{_NOTES[_TARGET]}"'
    return Check(
        "search mode", True, f"semantic, {sections}, {context.config['model_name']}: {proof}"
    )


def _count_sections(context: Context) -> int:
    question = client.Question(
        context.config["model"], context.root, _QUESTION, wait=_PATIENCE_SECONDS
    )
    answer = question.answer([], 1, _PATIENCE_SECONDS + 2)
    if question.problem:
        raise RadarError(
            f"semantic is configured, but plain search answers: {question.problem}",
            semantic.REPAIR,
        )
    return int(answer.get("total", 0))


def _find_by_meaning(context: Context) -> None:
    proof = context.but(root=kinds.PROOF.path())
    found = proof.look_within(2 * _PATIENCE_SECONDS, _prove)
    best = [hit["path"] for hit in found["hits"][:1]]
    if found["mode"] != "semantic" or best != [_TARGET]:
        why = found.get("fallback", "the model does not tell the notes apart")
        raise RadarError(
            f'semantic is configured, but "{_QUESTION}" misses its note: {why}', semantic.REPAIR
        )


def _prove(context: Context) -> SearchResult:
    for name, line in {**_NOTES, marker.MARKER: "format = 1"}.items():
        local.write_bytes(os.path.join(context.root, name), line.encode())
    vault = context.vault
    index.refresh(vault)
    return search.search(vault, _QUESTION, model=context.config["model"])
