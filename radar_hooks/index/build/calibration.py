"""How crowded a vault is: whether a passage of one note is, as a rule, also found in another.

Notes about one project share their words, so that any prompt in that project matches some of them.
In a mixed vault a match means much more.
"""

from radar_hooks.index.language import prompt
from radar_hooks.index.rank import gate, ranking
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.records import IndexState
from radar_hooks.index.store import Index

_SAMPLES = 40
_WORDS = 20  # about as long as a prompt
_MIN_SECTIONS = 30  # fewer say nothing of a vault, and cannot crowd it
_DRIFT = 0.1  # by how much the number of notes may change before it is measured again
# The share of a passage that the best other note holds, in a mixed vault and in a crowded one.
_MIXED = 0.2
_CROWDED = 0.6


def is_due(state: IndexState) -> bool:
    measured_at = state.get("calibrated", 0)
    return abs(state["notes"] - measured_at) > _DRIFT * measured_at


def crowding(index: Index) -> float:
    """Return 0 for a mixed vault, and up to 1 for a vault about one subject."""
    if index.size < _MIN_SECTIONS:
        return 0.0
    sections = index.sections()
    shares = []
    for text_hash in sorted(sections)[:_SAMPLES]:  # as good as random, and alike on every machine
        section = Candidate(index, sections[text_hash])
        words = " ".join(section.shown["lines"]).split()
        start = max(0, (len(words) - _WORDS) // 2)
        query = Query(index, [(" ".join(words[start : start + _WORDS]), prompt.OWN)], chat=True)
        others = [one for one in ranking.rank(query) if one.path != section.path]
        if query.all_words:
            shares.append(gate.features(query, others).get("share", 0.0))
    from statistics import median  # slow, and few refreshes calibrate

    scaled = (median(shares or [0.0]) - _MIXED) / (_CROWDED - _MIXED)
    return round(min(1.0, max(0.0, scaled)), 2)
