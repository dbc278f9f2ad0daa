"""Turn a ranked section into a hit: a path, a line number and the line that matches best."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.core.store import local
from radar_hooks.core.texts.flags import CORRECTION
from radar_hooks.index import flags
from radar_hooks.index.language import unseen
from radar_hooks.index.language.spelling import normalize
from radar_hooks.index.rank import snippets
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate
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
_MAX_GROWTH = 100_000  # a note that has doubled and grown by this much more is not read again


def describe(vault: Vault, query: Query, candidate: Candidate) -> Hit | None:
    """Return the hit, or None if the file no longer says this."""
    choice = snippets.choose(query, candidate)
    snippet = snippets.shorten(query, text.one_line(choice.line), choice.is_answer)
    number = _line_now(vault, candidate, choice.number, snippet, choice.following)
    if not number:
        return None
    if choice.following:
        snippet = snippets.shorten(query, " ".join([snippet, *choice.following]), choice.is_answer)
    language = vault.settings["language"]
    facts = _facts_at(candidate, choice.number)
    if "corrected" in facts:
        correction = text.one_line(facts["corrected"], _MAX_REMARK)
        snippet = CORRECTION.say(language, correction=correction, snippet=snippet)
    doubts = query.index.doubts(vault, candidate.path, facts)
    doubts |= flags.proposal(query.index.relations.get(candidate.path, {}), language)
    return {
        "path": candidate.path,
        "line": number,
        "title": text.one_line(unseen.for_showing(snippets.title_of(candidate))),
        "snippet": snippet,
        "score": round(candidate.score, 4),
        "flags": list(doubts),
        "remark": flags.remark(facts, doubts, language),
    }


def _facts_at(candidate: Candidate, number: int) -> Facts:
    """Return the note's facts, with the corrections that apply to this line."""
    facts = candidate.shown["facts"].copy()
    corrections = snippets.corrections_at(candidate, number)
    if "corrected" in facts:
        corrections.append(facts["corrected"])
    if corrections:
        facts["corrected"] = "; ".join(corrections)
    return facts


def line_of(hit: Hit, max_bytes: int) -> str:
    start = f"- {text.printable(hit['path'])}:{hit['line']} "
    if hit["remark"]:
        remark = text.one_line(hit["remark"], _MAX_REMARK).replace("]", ")")
        start += f"[{remark}] "
    rest = hit["snippet"]
    if hit["title"] not in rest:
        rest = f"{text.one_line(hit['title'], _MAX_TITLE)}: {rest}"
    return start + text.one_line(rest, max(_MIN_TEXT, max_bytes - text.size(start)))


def _line_now(
    vault: Vault, candidate: Candidate, number: int, snippet: str, following: list[str]
) -> int:
    """Find the snippet in its file, which may have changed since it was indexed. 0 is nowhere."""
    shown = candidate.shown
    indexed_size, indexed_time = shown["file"]
    try:
        path, stat = away.status(vault.root, candidate.path)
        if stat.st_size == indexed_size and stat.st_mtime_ns == indexed_time:
            return number
        if stat.st_size > 2 * indexed_size + _MAX_GROWTH:
            return 0
        lines = _visible_lines(local.read_bytes(path), shown["encoding"])
    except (OSError, ValueError):
        return 0
    if sum(map(marks.is_notice_line, lines)) > shown["notice_count"]:
        return 0  # another machine has just corrected it; the next refresh brings the correction
    lines = [" ".join(text.visible(line).split()) for line in lines]
    for more in map(text.visible, following):
        if not any(more in line for line in lines):
            return 0
    wanted = snippet.strip(snippets.ELLIPSIS)
    places = [place for place, line in enumerate(lines, 1) if wanted in line]
    return min(places, key=lambda place: abs(place - number), default=0)


def _visible_lines(data: bytes, encoding: str) -> list[str]:
    content = data.decode(encoding).removeprefix("\ufeff")
    content = normalize(content.replace("\r\n", "\n").replace("\r", "\n"))
    lines = unseen.for_showing(content).split("\n")
    if not marks.has_other_comments(content):
        return lines
    # This is slow to import, and only needed until the next refresh.
    from radar_hooks.vault.markdown import comments

    return comments.blank(lines)
