"""What `search --explain` adds: why a hit stands where it does, and what the hook would do."""

from radar_hooks.index.language import chores, prompt
from radar_hooks.index.meaning import closest
from radar_hooks.index.rank import decision, novelty
from radar_hooks.index.rank.query import Word, weightiest_first
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.recall import Recall
from radar_hooks.index.records import ExplainedTerm, Explanation, Hit

# What a prompt comes to, beside the kinds in `chores`.
MACHINE_MADE = "machine-made"
NO_SUBJECT = "no-subject"
NO_MATCH = "no-match"
EXCLUDED = "excluded"  # only notes that the editor hides hold its words
TOO_LONG = "too-long"  # no line fits into the bytes that the hook may use
PASSES = "passes"
IDENTIFIER = "identifier"  # no line clears the bar, but a note holds a rare name in it
TOO_WEAK = "too-weak"
ALL_WITHHELD = "all-withheld"  # the notes that would earn a line are known or muted
CHANGED = "changed"  # the notes that earned a line no longer say what the index holds
MEANING = "meaning"  # the words bring no line, but one note is close in meaning

_MAX_TERMS = 60
_NO_SUBJECT = "the prompt has no word that names a subject"
_NOT_JUDGED = {
    MACHINE_MADE: "a program wrote it, as it does a task notification",
    NO_SUBJECT: _NO_SUBJECT,
    NO_MATCH: "none of the indexed notes holds any of its terms",
    EXCLUDED: "its terms are only in notes that the editor excludes, which the hook leaves out",
    TOO_LONG: "the paths of the notes that match are too long for the hook's text",
    CHANGED: "the notes that match have changed since they were indexed",
    chores.COMMAND: "the prompt is a chore: a bare slash command",
    chores.LINK: "the prompt is a chore: a bare link, which only a note that cites it answers",
    chores.ROUTINE: "the prompt is a chore: routine work, such as a commit",
    chores.STEERING: _NO_SUBJECT,
}
_WITHHELD = {
    novelty.MUTED: "is muted (`radar-hooks unmute NOTE` brings it back)",
    novelty.DIGESTED: "is a capture that was digested",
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
        paths = [hit["path"] for hit in hook.fitting()]
    why = _reason(hook, _by_words(hook, asked), setting)
    if hook.closest and found != MACHINE_MADE:
        why += f"; {_by_meaning(hook.closest)}"
    terms = [
        ExplainedTerm(
            term=word.text,
            sections=word.sections,
            excluded=_in_excluded(hook, word),
            weight=round(word.weight, 2),
        )
        for word in weightiest_first(hook.query.all_words)[:_MAX_TERMS]
    ]
    signals = _rounded(hook.decision.signals)
    return {
        "terms": terms,
        "gate": {"speaks": bool(paths), "why": why, "paths": paths, "signals": signals},
    }


def outcome(hook: Recall, asked: str) -> str:
    """Return what the prompt comes to."""
    found = _by_words(hook, asked)
    if found not in (MACHINE_MADE, TOO_LONG) and hook.hits and not hook.lines_by_words:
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
    if hook.hits and not hook.fitting():
        return TOO_LONG
    if not hook.ranked:
        return _without_match(hook)
    if hook.lines_by_words:
        return PASSES if hook.decision.speaks else IDENTIFIER
    if hook.decision.chosen and hook.met_changed_note:
        return CHANGED
    if set(hook.decision.withheld.values()) - {decision.WEAK}:
        return ALL_WITHHELD
    return TOO_WEAK


def _without_match(hook: Recall) -> str:
    if any(_in_excluded(hook, word) for word in hook.query.all_words):
        return EXCLUDED
    return NO_MATCH


def _in_excluded(hook: Recall, word: Word) -> int:
    """Ignored notes are not in the index, so nothing is told of them."""
    index = hook.query.index
    fields = ("terms", "name")
    return max(index.excluded_frequency(field, term) for field in fields for term in word.terms)


def _reason(hook: Recall, found: str, setting: str) -> str:
    if found in _NOT_JUDGED:
        return _NOT_JUDGED[found]
    decided = hook.decision
    parts = []
    if decided.chances:
        parts.append(_against_the_bar(decided, setting))
    if found == IDENTIFIER:
        words = hook.query.identifiers
        held = [word.text for word in words if any(one.holds(word) for one in decided.chosen)]
        parts.append(f"a note holds {', '.join(held)}")
    parts += [f"{path} {_WITHHELD[why]}" for path, why in decided.withheld.items()]
    return "; ".join(parts) or "the notes that match are too weak, and the agent has them"


def _against_the_bar(decided: decision.Decision, setting: str) -> str:
    best = f"the best line's chance of {int(100 * decided.best_chance) / 100:.2f}"
    model = decided.model
    if decided.speaks:
        return f"{best} reaches {model.first} ({setting}), and a further line needs {model.further}"
    return f"{best} is below {model.first} ({setting})"


def _rounded(signals: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 2) for name, value in signals.items()}
