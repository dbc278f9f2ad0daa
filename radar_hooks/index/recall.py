"""The lines that an agent is shown for a prompt."""

from __future__ import annotations

import time

from radar_hooks.core import text
from radar_hooks.core.store import local
from radar_hooks.core.texts import openings, quoting
from radar_hooks.index import store
from radar_hooks.index.language import chores
from radar_hooks.index.rank import (
    chance,
    elsewhere,
    hits,
    novelty,
    ranking,
    selection,
    stand_ins,
    ties,
)
from radar_hooks.index.rank.conversation import Conversation, Mention
from radar_hooks.index.rank.decision import Decision
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.store import Index
from radar_hooks.index.subject.subject import Subject
from radar_hooks.vault.marker import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.meaning.closest import Closest
    from radar_hooks.index.meaning.meaning import Meaning
    from radar_hooks.index.records import Hit

MAX_BYTES = 2000


class Recall:
    """What the hook makes of one prompt."""

    def __init__(
        self,
        vault: Vault,
        index: Index,
        asked: str,
        mode: str = "normal",
        project: str = "",
        meaning: Meaning | None = None,
        conversation: Conversation | None = None,
        vaults: int = 1,
    ) -> None:
        """`vaults` says how many are asked about this prompt."""
        store.check_follows_ignore(index.state, vault)
        self._vault = vault
        self._has_rivals = vaults > 1
        self._model = chance.MODELS[mode].among(vaults)
        self.meaning = meaning
        self.closest: Closest | None = None
        self.met_changed_note = False  # a hit was dropped, since its file no longer says that
        self._conversation = conversation or Conversation()
        self._mentions: dict[str, Mention] = {}
        index = index.for_recall(vault)
        query, candidates = self._search(index, asked)
        ranked = elsewhere.step_back(vault, ranking.lessons_first(ranking.order(candidates)))
        if ranked:
            query.excuse_foreign_words(ranked[0].shown["language"], ranked[0].matched)
        # The plain answer is whole before the helper is waited for. It also shows how slow the
        # drive is, and so how much time a further hit needs.
        started = time.monotonic()
        self.ranked = ties.settle(vault, index, ranked, project)
        mentioned = {mention.path for mention in self._conversation.shown}
        for candidate in self.ranked:
            if candidate.path in mentioned:
                candidate.version = self._version(candidate)
        self.decision = Decision(query, self.ranked, self.known, self._model)
        self.hits: list[Hit] = []
        self._show(self.chosen())
        self.lines_by_words = len(self.hits)
        if not meaning or not query.all_words or self.chore:
            return
        seconds_per_hit = (time.monotonic() - started) / max(1, len(self.hits))
        widened = meaning.widened(query, ranked, candidates, [], reserve=4 * seconds_per_hit)
        self._add_closest(widened, mode)

    def mentions(self, shown: list[Hit]) -> list[Mention]:
        """Return what the conversation has to remember of those hits that `render` fitted in."""
        return [self._mentions[hit["path"]] for hit in shown]

    @property
    def is_repetition(self) -> bool:
        """Say whether a note was left out because the conversation has seen it."""
        return novelty.SHOWN in self.decision.withheld.values()

    def fitting(self) -> list[Hit]:
        """Return the hits for which the agent's text has room."""
        return render(self._vault, self.hits)[1]

    def chosen(self) -> list[Candidate]:
        return self.decision.chosen

    def put_first(self, candidate: Candidate) -> bool:
        """Show this note before all others, even if the conversation has seen it."""
        if candidate.path not in self._mentions:
            del self.hits[selection.LINES - 1 :]
            self._show([candidate])
        self.hits.sort(key=lambda hit: hit["path"] != candidate.path)
        is_first = bool(self.hits) and self.hits[0]["path"] == candidate.path
        if is_first:
            self.hits[0]["chance"] = 1.0
        return is_first

    def _search(self, index: Index, asked: str) -> tuple[Query, list[Candidate]]:
        subject = Subject(index, asked, self._conversation)
        self.chore = subject.chore
        self.query = subject.query
        # Most prompts concern one vault at most. Meaning and identifiers need no chance to speak.
        may_give_up = self._has_rivals and not self.meaning and not self.query.identifiers
        check = self._are_hopeless if may_give_up else None
        candidates = ranking.propose(self.query, selection.LINES, [], check)
        if self.chore:
            candidates = [one for one in candidates if chores.cites(one.shown["lines"], asked)]
        self.sections = candidates
        self.known = novelty.Known(self._conversation, subject.typed, index, candidates)
        return self.query, ranking.measure(self.query, candidates)

    def _are_hopeless(self, few: list[Candidate]) -> bool:
        """Say whether none would clear the bar, even as the best note and without close rivals."""
        ranked = ranking.order(ranking.measure(self.query, few))
        if not ranked:
            return False
        self.query.excuse_foreign_words(ranked[0].shown["language"], ranked[0].matched)
        evidence = chance.Evidence(self.query, ranked)
        for candidate in ranked:
            candidate.score = ranked[0].score
        best = max([self._model.chance(evidence.of(candidate)) for candidate in ranked])
        for word in self.query.all_words + self.query.context_words:
            word.foreign = False  # the best note of all decides that
        return best < self._model.first

    def _add_closest(self, sections: list[Candidate], mode: str) -> None:
        """What the words decided stands. Meaning may only add one note after theirs."""
        from radar_hooks.index.meaning import closest

        if not sections:
            return
        elsewhere.measure(self._vault, sections)
        found = self.closest = closest.Closest(sections, mode)
        if found.fate != closest.ADDED:
            return
        candidate = found.candidate
        candidate.version = self._version(candidate)
        if candidate.path in self._mentions:
            found.fate = closest.BY_WORDS
        elif self.known.reason(candidate):
            found.fate = self.decision.withheld[candidate.path] = self.known.reason(candidate)
        elif len(self.hits) == selection.LINES:
            found.fate = closest.NO_ROOM
        else:
            self._show([candidate])
            self.decision.withheld.pop(candidate.path, None)
            if len(self.hits) == self.lines_by_words:
                found.fate = closest.CHANGED

    def _show(self, chosen: list[Candidate]) -> None:
        standing = stand_ins.for_captures(self.query, chosen, self.ranked)
        replaced = [one.path for one in chosen if one not in standing]
        self.decision.withheld.update(dict.fromkeys(replaced, novelty.DIGESTED))
        extended = selection.with_successors(self.query, standing, selection.LINES)
        for candidate in extended:
            if len(self.hits) == selection.LINES:
                break
            if candidate.path in self._mentions:
                continue
            candidate.version = self._version(candidate)
            if candidate not in chosen and self.known.reason(candidate):
                # The agent has this successor or card.
                self.decision.withheld[candidate.path] = self.known.reason(candidate)
                continue
            hit = hits.describe(self._vault, self.query, candidate)
            if hit:
                section = novelty.section_of(candidate)
                self._mentions[candidate.path] = Mention(candidate.path, section, candidate.version)
                if self._has_rivals:  # a rare identifier earns its line without a chance
                    least = self.decision.model.further
                    hit["chance"] = max(least, self.decision.chances.get(candidate, 0))
                self.hits.append(hit)
            else:
                self.met_changed_note = True

    def _version(self, candidate: Candidate) -> str:
        """A new flag is news too, though the file is as it was."""
        index = self.query.index
        doubts = index.doubts(self._vault, candidate.path, candidate.shown["facts"])
        relations = index.relations.get(candidate.path)
        return local.key(f"{candidate.shown['file']} {relations} {'expired' in doubts}")


def render(vault: Vault, found: list[Hit], places: str = "") -> tuple[str, list[Hit]]:
    """Return the text for the model, and the hits that fit into it."""
    language = vault.settings["language"]
    opening = openings.RECALL.say(language, root=places or vault.root)
    room = MAX_BYTES - text.size(quoting.block(language, opening, [])[0])
    lines = hits.lines_of(found, room)
    fitted = [hit for hit, line in zip(found, lines, strict=True) if line]
    return "\n".join(quoting.block(language, opening, list(filter(None, lines)))), fitted
