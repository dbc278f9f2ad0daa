"""The lines that an agent is shown for a prompt."""

from __future__ import annotations

import time

from radar_hooks.base import text
from radar_hooks.base.errors import BadIndex
from radar_hooks.search import gate, hits, prompt, ranking, selection, store, ties
from radar_hooks.search.query import Query
from radar_hooks.search.signals import Candidate
from radar_hooks.search.store import Index
from radar_hooks.texts import openings
from radar_hooks.vault.marker import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.search.records import Hit
    from radar_hooks.search.semantic.meaning import Meaning

MAX_BYTES = 2000


class Recall:
    """What the hook makes of one prompt."""

    hits: list[Hit]
    signals: dict[str, float]  # what each of the gate's features contributed
    chance: float
    threshold: float

    def __init__(
        self,
        vault: Vault,
        index: Index,
        asked: str,
        mode: str = "normal",
        project: str = "",
        meaning: Meaning | None = None,
    ) -> None:
        if not index.is_outdated and not store.follows_ignore(index.state, vault):
            # The index may hold notes that are now to stay out.
            raise BadIndex("`ignore` has changed since the vault was indexed", store.FIX)
        self._vault = vault
        self._project = project
        index = index.for_recall(vault)
        query = Query(index, prompt.passages(asked), chat=True)
        self.query = query
        candidates = ranking.measure(
            query, self._allowed(ranking.propose(query, selection.LINES, []))
        )
        ranked = ranking.order(candidates)
        # The plain answer is whole before the helper is waited for. It also shows how slow the
        # drive is, and so how much time a second answer needs.
        started = time.monotonic()
        self._decide(ranked, gate.features(query, ranked), gate.WEIGHTS, gate.THRESHOLDS[mode])
        if not meaning or not query.all_words:
            return
        if index.is_outdated:
            meaning.give_up()
            return
        seconds_per_hit = (time.monotonic() - started) / max(1, len(self.hits))
        reserve = 2 * seconds_per_hit * selection.LINES
        fused = meaning.fused(query, ranked, candidates, [], reserve=reserve)
        if fused:
            from radar_hooks.search.semantic import fusion

            self._decide(fused, fusion.features(query, fused), fusion.GATE, fusion.THRESHOLDS[mode])

    def _allowed(self, candidates: list[Candidate]) -> list[Candidate]:
        if not candidates or not self.query.index.is_outdated:
            return candidates
        from radar_hooks.search import outdated

        return outdated.checked(self._vault, candidates)

    def _decide(
        self,
        ranked: list[Candidate],
        features: dict[str, float],
        weights: dict[str, float],
        threshold: float,
    ) -> None:
        self.signals = {}
        if features:
            self.signals = {name: weight * features[name] for name, weight in weights.items()}
        self.chance = gate.chance(features, weights)
        self.threshold = threshold
        settled = ties.settle(self._vault, self.query.index, ranked, self._project)
        chosen = selection.for_hook(self.query, settled, speak=self.chance >= threshold)
        extended = selection.with_successors(self.query, chosen, selection.LINES)
        allowed = chosen + self._allowed([one for one in extended if one not in chosen])
        chosen = [candidate for candidate in extended if candidate in allowed]
        self.hits = []
        for candidate in chosen[: selection.LINES]:
            hit = hits.describe(self._vault, self.query, candidate)
            if hit:
                self.hits.append(hit)


def render(vault: Vault, found: list[Hit]) -> tuple[str, list[Hit]]:
    """Return the text for the model, and the hits that fit into it."""
    opening = openings.RECALL.say(vault.settings["language"], root=text.printable(vault.root))
    lines = [opening]
    room = MAX_BYTES - text.size(opening)
    fitted = []
    for done, hit in enumerate(found):
        fair_share = room // (len(found) - done)
        line = hits.line_of(hit, fair_share - 1)
        if text.size(line) < room:
            room -= text.size(line) + 1
            lines.append(line)
            fitted.append(hit)
    return "\n".join(lines), fitted
