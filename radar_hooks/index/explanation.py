"""What `search --explain` adds: why a hit stands where it does, and what the hook would do."""

from radar_hooks.index.language import chores, prompt
from radar_hooks.index.meaning import closest
from radar_hooks.index.rank import decision, novelty
from radar_hooks.index.rank.query import weightiest_first
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.recall import Recall
from radar_hooks.index.records import ExplainedTerm, Explanation, Hit

# What a prompt comes to, beside the kinds in `chores`.
MACHINE_MADE = "machine-made"
NO_SUBJECT = "no-subject"
NO_MATCH = "no-match"
PASSES = "passes"
IDENTIFIER = "identifier"  # it does not pass the gate, but a note holds a rare name in it
TOO_WEAK = "too-weak"
MEANING = "meaning"  # the words bring no line, but one note is close in meaning

_MAX_TERMS = 60
_NO_SUBJECT = "the prompt has no word that names a subject"
_NOT_JUDGED = {
    MACHINE_MADE: "a program wrote it, as it does a task notification",
    NO_SUBJECT: _NO_SUBJECT,
    NO_MATCH: "no note holds any of its terms",
    chores.COMMAND: "the prompt is a chore: a bare slash command",
    chores.LINK: "the prompt is a chore: a bare link, which only a note that cites it answers",
    chores.ROUTINE: "the prompt is a chore: routine work, such as a commit",
    chores.STEERING: _NO_SUBJECT,
}
_WITHHELD = {
    novelty.MUTED: "is muted (`radar-hooks unmute NOTE` brings it back)",
    novelty.NAMED: "is named in the prompt",
    novelty.OPENED: "was already opened",
    novelty.LOADED: "is loaded by the agent anyway",
    novelty.SHOWN: "was already shown",
    decision.WEAK: "is too weak a match",
}
_CLOSEST = {
    **_WITHHELD,
    closest.BY_WORDS: "is shown for its words already",
    closest.NO_LEAD: "does not stand out from the other notes",
    closest.NO_ROOM: "finds all five lines taken",
    closest.CHANGED: "has changed since it was indexed",
}


def add_to_hit(hit: Hit, candidate: Candidate) -> None:
    hit["terms"] = [word.text for word in candidate.matched]
    hit["signals"] = _rounded(candidate.signals)
    hit["tie"] = candidate.reason


def for_hook(hook: Recall, asked: str, setting: str) -> Explanation:
    found = outcome(hook, asked)
    paths = []
    if found != MACHINE_MADE:
        paths = [hit["path"] for hit in hook.hits]
    why = _reason(hook, _by_words(hook, asked), setting)
    if hook.closest and found != MACHINE_MADE:
        why += f"; {_by_meaning(hook.closest)}"
    terms = [
        ExplainedTerm(term=word.text, sections=word.sections, weight=round(word.weight, 2))
        for word in weightiest_first(hook.query.all_words)[:_MAX_TERMS]
    ]
    signals = _rounded(hook.verdict.signals)
    return {
        "terms": terms,
        "gate": {"speaks": bool(paths), "why": why, "paths": paths, "signals": signals},
    }


def outcome(hook: Recall, asked: str) -> str:
    """Return what the prompt comes to. One that passes may still have all its notes withheld."""
    found = _by_words(hook, asked)
    if found != MACHINE_MADE and hook.hits and not hook.lines_by_words:
        return MEANING
    return found


def _by_meaning(found: closest.Closest) -> str:
    path = found.candidate.path
    figures = f"lead {found.lead:.2f}, needed {found.needed_lead}"
    if found.fate == closest.ADDED:
        return f"meaning adds {path} ({figures})"
    return f"meaning adds nothing: the closest note, {path}, {_CLOSEST[found.fate]} ({figures})"


def _by_words(hook: Recall, asked: str) -> str:
    if prompt.is_machine_made(asked):
        return MACHINE_MADE
    if hook.chore and not hook.hits:
        return hook.chore
    if not hook.query.all_words:
        return NO_SUBJECT
    if not hook.verdict.signals and not hook.decision.withheld:
        return NO_MATCH
    if hook.verdict.passes:
        return PASSES
    if hook.lines_by_words:
        return IDENTIFIER
    return TOO_WEAK


def _reason(hook: Recall, found: str, setting: str) -> str:
    if found in _NOT_JUDGED:
        return _NOT_JUDGED[found]
    verdict = hook.verdict
    if found == PASSES:
        reason = f"the gate's {verdict.chance:.2f} is above {verdict.threshold} ({setting})"
    else:
        reason = f"the gate's {verdict.chance:.2f} is below {verdict.threshold} ({setting})"
        if found == IDENTIFIER:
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
