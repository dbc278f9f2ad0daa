"""What the hook would make of a prompt, and why. Nothing is logged, so `stats` does not see it."""

from typing import TypedDict

from radar_hooks.core import small_talk, text
from radar_hooks.hooks.prompt import lessons, typed
from radar_hooks.index import explanation, recall, search
from radar_hooks.index.records import ExplainedTerm, Hit
from radar_hooks.index.store import Index
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.notes import mute
from radar_hooks.vault.context import Context
from radar_hooks.vault.marker import Vault

_MAX_TERMS = 20


class Trial(TypedDict):
    outcome: str  # see `explanation.outcome`
    context: str  # what the agent gets; empty if the hook stays silent
    bytes: int
    hits: list[Hit]
    withheld: dict[str, str]  # the reason by path
    chance: float
    threshold: float
    terms: list[ExplainedTerm]
    requests: list[str]  # "remember" and "resume", which the hook answers besides
    fallback: str  # why meaning was not used, if it is set up
    closest: str  # the note that is closest in meaning
    closest_fate: str  # see `closest.py`


class Mutes(TypedDict):
    muted: list[str]
    worth_muting: list[str]


def trial(context: Context, asked: str) -> Trial:
    vault = context.vault
    return index.with_index(
        vault, lambda: _trial(vault, asked, context.config["recall"], context.config["model"])
    )


def _trial(vault: Vault, asked: str, setting: str, model: str) -> Trial:
    hook = search.first_prompt(vault, Index(vault.root), asked, setting, "", model)
    explained = explanation.for_hook(hook, asked, setting)
    found: Trial = {
        "outcome": explanation.outcome(hook, asked),
        "context": "",
        "bytes": 0,
        "hits": [],
        "withheld": {},
        "chance": hook.decision.best_chance,
        "threshold": hook.decision.model.first,
        "terms": explained["terms"][:_MAX_TERMS],
        "requests": [],
        "fallback": "",
        "closest": "",
        "closest_fate": "",
    }
    if found["outcome"] == explanation.MACHINE_MADE:
        return found
    found["withheld"] = hook.decision.withheld
    if hook.meaning and hook.query.all_words:
        found["fallback"] = hook.meaning.report().get("fallback", "")
    if lessons.Lesson(typed.text(asked)).is_requested:
        found["requests"].append("remember")
    if small_talk.resume_language(asked):
        found["requests"].append("resume")
    context, found["hits"] = recall.render(vault, hook.hits)
    if found["hits"]:
        found["context"] = context
        found["bytes"] = text.size(context)
    candidates = {candidate.path: candidate for candidate in hook.ranked}
    if hook.closest:
        found["closest"] = hook.closest.candidate.path
        found["closest_fate"] = hook.closest.fate
        candidates.setdefault(hook.closest.candidate.path, hook.closest.candidate)
    for hit in found["hits"]:
        if hit["path"] in candidates:  # a successor comes along without being ranked
            explanation.add_to_hit(hit, candidates[hit["path"]])
    return found


def mutes(context: Context, shown: list[str]) -> Mutes:
    return {
        "muted": mute.muted_notes(context)["muted"],
        "worth_muting": mute.worth_muting(context, shown),
    }
