"""Turn a ranked section into a hit: a path, a line number and the statement that matches best."""

from __future__ import annotations

import time

from radar_hooks.core import text
from radar_hooks.core.store import local
from radar_hooks.core.texts.flags import CORRECTION
from radar_hooks.index import flags
from radar_hooks.index.language import unseen
from radar_hooks.index.language.spelling import normalize
from radar_hooks.index.rank import snippets
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.statements import cutting
from radar_hooks.index.statements.statement import Statement
from radar_hooks.vault import scope
from radar_hooks.vault.markdown import marks
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import away

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.index.records import Facts, Hit

# All in bytes.
_MAX_REMARK = 240
_MAX_TITLE = 70
_MIN_TEXT = 60
_ANY_LENGTH = 100_000
_MAX_GROWTH = 100_000  # a note that has doubled and grown by this much more is not read again
_NANOSECONDS = 1e9


def describe(vault: Vault, query: Query, candidate: Candidate) -> Hit | None:
    """Return the hit, or None if the file no longer says this."""
    choice, whole = snippets.choose(query, candidate)
    is_unchanged = _is_unchanged(vault, candidate)
    number = choice.number if is_unchanged else _line_now(vault, candidate, choice)
    if not number:
        return None
    snippet = choice.words
    language = vault.settings["language"]
    facts = _facts_at(candidate, choice.number)
    if "corrected" in facts:
        correction = cutting.fit(text.one_line(facts["corrected"]), _MAX_REMARK)
        snippet = CORRECTION.say(language, correction=correction, snippet=snippet)
    doubts = flags.for_line(vault, facts, query.index.relations.get(candidate.path, {}))
    hit: Hit = {
        "path": candidate.path,
        "line": number,
        "title": text.one_line(unseen.for_showing(snippets.title_of(candidate))),
        "snippet": snippet,
        "score": round(candidate.score, 4),
        "flags": list(doubts),
        "remark": flags.remark(vault, facts, doubts),
    }
    if is_unchanged:
        changed = candidate.shown["file"][1] / _NANOSECONDS
        age = flags.age(facts, changed, time.time(), language)
        hit["remark"] = "; ".join(filter(None, [hit["remark"], age]))
    if "corrected" not in facts:
        hit["focus"] = choice.focus
        if whole and is_unchanged:
            hit["whole"] = whole
    return hit


def _facts_at(candidate: Candidate, number: int) -> Facts:
    """Return the note's facts, with the corrections that apply to this line."""
    facts = candidate.shown["facts"].copy()
    corrections = snippets.corrections_at(candidate, number)
    if "corrected" in facts:
        corrections.append(facts["corrected"])
    if corrections:
        facts["corrected"] = "; ".join(corrections)
    return facts


def lines_of(found: list[Hit], room: int) -> list[str]:
    """Share the bytes out. Statements come first, and short notes get what is left.

    A hit for which there is no room gets an empty line.
    """
    lines = [line_of(hit, room) for hit in found]
    shortest_first = sorted(range(len(found)), key=lambda place: text.size(lines[place]))
    for done, place in enumerate(shortest_first):
        share = room // (len(found) - done) - 1
        if text.size(lines[place]) > share:
            lines[place] = line_of(found[place], share)
        if text.size(lines[place]) < room:
            room -= text.size(lines[place]) + 1
        else:
            lines[place] = ""
    for place, hit in enumerate(found):
        if "whole" not in hit or not lines[place]:
            continue
        longer = line_of({**hit, "snippet": hit["whole"]}, _ANY_LENGTH)
        growth = text.size(longer) - text.size(lines[place])
        if growth <= room:
            lines[place] = longer
            room -= growth
    return lines


def line_of(hit: Hit, max_bytes: int) -> str:
    start = f"- {text.printable(hit['path'])}:{hit['line']} "
    if hit["remark"]:
        remark = text.one_line(hit["remark"], _MAX_REMARK).replace("]", ")")
        start += f"[{remark}] "
    title = ""
    if hit["title"] not in hit["snippet"]:
        title = f"{cutting.fit(hit['title'], _MAX_TITLE)}: "
    room = max(_MIN_TEXT, max_bytes - text.size(start))
    return start + text.one_line(cutting.fit_hit(title, hit["snippet"], room, hit.get("focus", 0)))


def _is_unchanged(vault: Vault, candidate: Candidate) -> bool:
    try:
        _, stat = away.status(vault.root, candidate.path)
    except (OSError, ValueError):
        return False
    return [stat.st_size, stat.st_mtime_ns] == candidate.shown["file"]


def _line_now(vault: Vault, candidate: Candidate, choice: Statement) -> int:
    """Find the statement in its file, which has changed since it was indexed. 0 is nowhere."""
    shown = candidate.shown
    try:
        path, stat = away.status(vault.root, candidate.path)
        if stat.st_size > 2 * shown["file"][0] + _MAX_GROWTH:
            return 0
        lines = _visible_lines(local.read_bytes(path), shown["encoding"])
    except (OSError, ValueError):
        return 0
    if scope.is_stated(lines) and "scoped" not in shown["facts"]:
        return 0  # the next refresh tells in which project it now stays
    if sum(map(marks.is_notice_line, lines)) > shown["notice_count"]:
        return 0  # another machine has just corrected it; the next refresh brings the correction
    lines = [" ".join(text.visible(line).split()) for line in lines]
    sources = [" ".join(text.visible(source).split()) for source in choice.sources]
    everything = "\n".join(lines)
    if not all(source in everything for source in sources):
        return 0
    places = [place for place, line in enumerate(lines, 1) if sources[0] in line]
    return min(places, key=lambda place: abs(place - choice.number))


def _visible_lines(data: bytes, encoding: str) -> list[str]:
    content = data.decode(encoding).removeprefix("\ufeff")
    content = normalize(content.replace("\r\n", "\n").replace("\r", "\n"))
    lines = unseen.for_showing(content).split("\n")
    if not marks.has_other_comments(content):
        return lines
    # This is slow to import, and only needed until the next refresh.
    from radar_hooks.vault.markdown import comments

    return comments.blank(lines)
