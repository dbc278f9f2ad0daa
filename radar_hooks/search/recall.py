"""The lines that an agent is shown for a prompt."""

from __future__ import annotations

import time

from radar_hooks.base import local, text
from radar_hooks.base.errors import BadIndex
from radar_hooks.search import gate, hits, prompt, ranking, selection, store, ties
from radar_hooks.search.conversation import Conversation, Mention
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
# Why a note is left out.
SHOWN = "shown"
OPENED = "opened"
MUTED = "muted"


class Recall:
    """What the hook makes of one prompt."""

    hits: list[Hit]
    withheld: dict[str, str]  # why each note that would have been shown is left out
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
        conversation: Conversation | None = None,
    ) -> None:
        if not index.is_outdated and not store.follows_ignore(index.state, vault):
            # The index may hold notes that are now to stay out.
            raise BadIndex("`ignore` has changed since the vault was indexed", store.FIX)
        self._vault = vault
        self._project = project
        self._conversation = conversation or Conversation()
        self._mentions: dict[str, Mention] = {}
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

    def mentions(self, shown: list[Hit]) -> list[Mention]:
        """Return what the conversation has to remember of those hits that `render` fitted in."""
        return [self._mentions[hit["path"]] for hit in shown]

    @property
    def is_repetition(self) -> bool:
        """Say whether a note was left out because the conversation has seen it."""
        return SHOWN in self.withheld.values()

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
        self.withheld = {}
        for candidate in chosen[: selection.LINES]:
            hit = hits.describe(self._vault, self.query, candidate)
            if not hit:
                continue
            version = local.key(f"{candidate.shown['file']} {hit['flags']}")
            mention = Mention(candidate.path, str(candidate.text_hash), version)
            if candidate.path in self._conversation.muted:
                self.withheld[candidate.path] = MUTED
            elif candidate.path in self._conversation.opened:
                self.withheld[candidate.path] = OPENED
            elif any(vars(mention) == vars(earlier) for earlier in self._conversation.shown):
                self.withheld[candidate.path] = SHOWN
            else:
                self._mentions[candidate.path] = mention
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
