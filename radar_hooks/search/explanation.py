"""What `search --explain` adds: why a hit stands where it does, and what the hook would do."""

from radar_hooks.search import chores, decision, novelty, prompt
from radar_hooks.search.query import weightiest_first
from radar_hooks.search.recall import Recall
from radar_hooks.search.records import ExplainedTerm, Explanation, Hit
from radar_hooks.search.signals import Candidate

_MAX_TERMS = 60
_NO_SUBJECT = "the prompt has no word that names a subject"
_CHORES = {
    chores.COMMAND: "the prompt is a chore: a bare slash command",
    chores.LINK: "the prompt is a chore: a bare link, which only a note that cites it answers",
    chores.ROUTINE: "the prompt is a chore: routine work, such as a commit",
    chores.STEERING: _NO_SUBJECT,
}
_WITHHELD = {
    novelty.MUTED: "is muted (`radar-hooks unmute NOTE` brings it back)",
    novelty.NAMED: "is named in the prompt",
    novelty.OPENED: "was already opened",
    novelty.SHOWN: "was already shown",
    decision.WEAK: "is too weak a match",
}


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
    signals = _rounded(hook.verdict.signals)
    return {
        "terms": terms,
        "gate": {"speaks": bool(paths), "why": why, "paths": paths, "signals": signals},
    }


def _reason(hook: Recall, setting: str) -> str:
    if hook.chore and not hook.hits:
        return _CHORES[hook.chore]
    if not hook.query.all_words:
        return _NO_SUBJECT
    verdict = hook.verdict
    if not verdict.signals and not hook.decision.withheld:
        return "no note holds any of its terms"
    if verdict.passes:
        reason = f"the gate's {verdict.chance:.2f} is above {verdict.threshold} ({setting})"
    else:
        reason = f"the gate's {verdict.chance:.2f} is below {verdict.threshold} ({setting})"
        if hook.hits:
            identifiers = ", ".join(word.text for word in hook.query.identifiers)
            reason += f", but a note holds {identifiers}"
    parts = [reason]
    withheld = hook.decision.withheld
    parts += [f"{path} {_WITHHELD[why]}" for path, why in withheld.items()]
    if decision.WEAK in withheld.values():
        parts.append(
            f"the vault's crowding of {hook.crowding:.2f} sets the bar at {hook.decision.bar:.2f},"
            f" and the best new line has {hook.decision.best_chance:.2f}"
        )
    return "; ".join(parts)


def _rounded(signals: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 2) for name, value in signals.items()}
