"""What `search --explain` adds: why a hit stands where it does, and what the hook would do."""

from radar_hooks.search import prompt
from radar_hooks.search.query import weightiest_first
from radar_hooks.search.recall import Recall
from radar_hooks.search.records import ExplainedTerm, Explanation, Hit
from radar_hooks.search.signals import Candidate

_MAX_TERMS = 60


def add_to_hit(hit: Hit, candidate: Candidate) -> None:
    hit["terms"] = [word.text for word in candidate.matched]
    hit["signals"] = _rounded(candidate.signals)
    hit["tie"] = candidate.reason


def for_hook(hook: Recall, asked: str, setting: str) -> Explanation:
    if prompt.is_machine_made(asked):
        paths = []
        why = "it is a task notification"
    else:
        paths = [hit["path"] for hit in hook.hits]
        why = _reason(hook, setting)
    terms = [
        ExplainedTerm(term=word.text, sections=word.sections, weight=round(word.weight, 2))
        for word in weightiest_first(hook.query.all_words)[:_MAX_TERMS]
    ]
    signals = _rounded(hook.signals)
    return {
        "terms": terms,
        "gate": {"speaks": bool(paths), "why": why, "paths": paths, "signals": signals},
    }


def _reason(hook: Recall, setting: str) -> str:
    if not hook.query.all_words:
        return "the prompt has no word that names a subject"
    if not hook.signals:
        return "no note holds any of its terms"
    if hook.chance >= hook.threshold:
        return f"the gate's {hook.chance:.2f} is above {hook.threshold} ({setting})"
    reason = f"the gate's {hook.chance:.2f} is below {hook.threshold} ({setting})"
    if hook.hits:
        identifiers = ", ".join(word.text for word in hook.query.identifiers)
        reason += f", but a note holds {identifiers}"
    return reason


def _rounded(signals: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 2) for name, value in signals.items()}
