"""Turn a ranked section into what is shown: a path, a line number and the line that matches best."""

from __future__ import annotations

import os

from radar_hooks.base import local, text
from radar_hooks.base.fastjson import Json
from radar_hooks.search import analysis, flags, signals
from radar_hooks.search.query import Query
from radar_hooks.search.signals import Candidate
from radar_hooks.vault.marker import Vault

SNIPPET_CHARS = 240


def describe(vault: Vault, query: Query, candidate: Candidate) -> Json | None:
    """None if the file no longer says this."""
    shown, facts = candidate.shown, candidate.shown["facts"]
    number, line, after = _best_line(query, candidate)
    snippet = _window(query, text.one_line(line))
    if not (number := _line_now(vault, candidate, number, snippet, after)):
        return None
    if after:
        snippet = _window(query, " ".join([snippet, *after]))
    language = vault.settings["language"]
    if "corrected" in facts:
        label = "in der Notiz" if language == "de" else "in the note"
        snippet = f"{text.one_line(facts['corrected'], 240)} ({label}: {snippet})"
    doubts = query.index.doubts(vault, candidate.path, facts)
    return {
        "path": candidate.path,
        "line": number,
        "title": text.one_line(shown["title"]),
        "snippet": snippet,
        "score": round(candidate.score, 4),
        "flags": list(doubts),
        "remark": flags.remark(facts, doubts, language),
    }


def _best_line(query: Query, candidate: Candidate) -> tuple[int, str, list[str]]:
    """Its number, its text, and the lines to show after it."""
    shown = candidate.shown
    best = (-1.0, -1, shown["title"], True)
    close = _closeness(candidate)
    usable = []
    rows = zip(shown["numbers"], shown["lines"], candidate.terms.split("\n"), strict=False)
    for place, (number, line, terms) in enumerate(rows):
        if not terms or number in shown["notice_lines"]:
            continue
        found = signals.matches(query, terms, set(terms.split()))
        worth = 0.01 + sum([word.weight * share for word, share in found.items()])
        worth *= close.get(place, 1)
        bare = line.lstrip("# ")
        if bare == shown["title"]:
            worth = 0.001  # the title is shown anyway
        elif line.startswith("#") or number < shown["body"]:
            worth *= 0.6
        else:
            usable.append(place)
        if worth > best[0]:
            best = (worth, place, bare if line.startswith(("# ", "##")) else line, bool(found))
    _, place, line, by_word = best
    after: list[str] = []
    # Meaning tells which piece is close, but not which of its lines, so the snippet shows as much as fits.
    for later in usable if candidate.piece >= 0 and not by_word else ():
        if later > place and len(" ".join([line, *after])) < SNIPPET_CHARS:
            after.append(text.one_line(shown["lines"][later]))
    return shown["numbers"][place] if place >= 0 else 1, line, after


def _closeness(candidate: Candidate) -> dict[int, float]:
    """By place among the section's lines, a bonus for the piece that is closest in meaning."""
    if candidate.piece < 0:
        return {}
    from radar_hooks.search.semantic import pieces

    lines = candidate.shown["lines"]
    starts = [start for start, _ in pieces.cut(candidate.shown["title"], lines)]
    if len(starts) <= max(1, candidate.piece):  # an earlier release may have cut more pieces
        return {}
    start, end = [*starts, len(lines)][candidate.piece : candidate.piece + 2]
    # Pieces are cut by length, so their edges may belong to another subject.
    return {**dict.fromkeys(range(start, end), 1.5), (start + end) // 2: 1.6}


def marked(query: Query, line: str) -> list[tuple[str, float]]:
    """The line's runs of text, each with the weight of the prompt's words in it."""
    weighed = []
    for chunk in line.split():
        terms = analysis.terms(chunk)
        found = signals.matches(query, " ".join(terms), set(terms)) if terms else {}
        weighed.append((chunk, sum([word.weight * share for word, share in found.items()])))
    return weighed


def _window(query: Query, line: str) -> str:
    """The stretch of a long line that holds most of the prompt."""
    if len(line) <= SNIPPET_CHARS:
        return line
    plain = analysis.fold(line)
    spots = [(plain.find(word.terms[-1]), word.weight) for word in query.words]
    spots = [(place, weight) for place, weight in spots if place >= 0]
    starts = [0, *sorted(max(0, place - 40) for place, _ in spots)]
    start = max(
        starts, key=lambda s: sum([w for place, w in spots if s <= place < s + SNIPPET_CHARS - 40])
    )
    start = line.rfind(" ", 0, min(start, len(line) - SNIPPET_CHARS)) + 1
    end = start + SNIPPET_CHARS
    return "…" * (start > 0) + line[start:end].strip() + "…" * (end < len(line))


def _line_now(
    vault: Vault, candidate: Candidate, number: int, snippet: str, after: list[str]
) -> int:
    """Where the snippet stands in its file, which may have changed since it was indexed; 0 for nowhere."""
    path = vault.path(candidate.path)
    try:
        stat = os.stat(path)
        if [stat.st_size, stat.st_mtime_ns] == candidate.shown["file"]:
            return number
        if stat.st_size > 2 * candidate.shown["file"][0] + 100_000:
            return 0
        lines = _visible_lines(local.read_bytes(path), candidate.shown)
    except (OSError, ValueError):
        return 0
    notices = sum(line.startswith("> [!") and "<!-- radar:" in line for line in lines)
    if notices > candidate.shown["notice_count"]:
        return (
            0  # corrected on another machine a moment ago; the next refresh brings the correction
        )
    wanted, lines = snippet.strip("…"), [" ".join(line.split()) for line in lines]
    if not all(any(more in line for line in lines) for more in after):
        return 0
    places = [place for place, line in enumerate(lines, 1) if wanted in line]
    return min(places, key=lambda place: abs(place - number), default=0)


def _visible_lines(data: bytes, shown: Json) -> list[str]:
    """The lines of a note that has changed since it was indexed, read in the encoding that it had then."""
    content = data.decode(shown["encoding"]).removeprefix("\ufeff")
    content = analysis.normalize(content.replace("\r\n", "\n").replace("\r", "\n"))
    lines = content.split("\n")
    if "%%" in content or content.count("<!--") > content.count("<!-- radar:"):
        from radar_hooks.markdown import (
            comments,
        )  # slow to import, and only needed until the next refresh

        return comments.blank(lines)
    return lines


def line_of(hit: Json, max_bytes: int) -> str:
    start = f"- {text.printable(hit['path'])}:{hit['line']} "
    if hit["remark"]:
        start += f"[{text.one_line(hit['remark'], 240).replace(']', ')')}] "
    title = "" if hit["title"] in hit["snippet"] else text.one_line(hit["title"], 70) + ": "
    return start + text.one_line(title + hit["snippet"], max(60, max_bytes - text.size(start)))
