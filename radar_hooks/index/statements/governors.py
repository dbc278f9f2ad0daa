"""Find what governs a block: its headings, callout, lead-in, outer items and table header."""

from __future__ import annotations

from radar_hooks.index.statements import cues
from radar_hooks.index.statements.outline import (
    CALLOUT,
    COMMANDS,
    FOLD,
    HEADING,
    ITEM,
    PROPERTY,
    TABLE_ROW,
    TEXT,
    Block,
)


def of(blocks: list[Block], position: int, title: str) -> list[tuple[Block, str]]:
    """Return each governing block with its words, the outermost first."""
    found = []
    inner = position
    while (outer := _parent(blocks, inner)) >= 0:
        found.append((blocks[outer], _governing_words(blocks[outer])))
        inner = outer
    block = blocks[position]
    level = block.depth if block.kind == HEADING else 100
    is_nearest = block.kind != HEADING
    for place in reversed(range(position)):
        above = blocks[place]
        if above.kind != HEADING or above.depth >= level:
            continue
        found += _preface(blocks, place, position)
        level = above.depth
        # No list of words knows every way to say "rejected", so the nearest always comes.
        if above.text != title and (is_nearest or cues.has_reservation(above.text)):
            found.append((above, above.text))
        is_nearest = is_nearest and above.text.startswith("**")
    found += _open_fold(blocks[:position])
    return sorted(dict(found).items(), key=lambda one: one[0].first)


def _preface(blocks: list[Block], heading: int, position: int) -> list[tuple[Block, str]]:
    """Return a warning that stands between a heading and the subheadings that it is about."""
    for place in range(heading + 1, position + 1):
        if blocks[place].kind != HEADING:
            continue
        above = blocks[place - 1]
        # Below a list or an example, "these" means that one.
        if above.kind == TEXT and all(one.kind == TEXT for one in blocks[heading + 1 : place]):
            words = _governing_words(above)
            return [(above, words)] if cues.warns_of_several(words) else []
        break
    return []


def _open_fold(above: list[Block]) -> list[tuple[Block, str]]:
    edges = [block for block in above if block.kind == FOLD]
    if not edges or not edges[-1].text or "</details" in edges[-1].rows[-1][2]:
        return []
    return [(edges[-1], edges[-1].text)]


def _parent(blocks: list[Block], position: int) -> int:
    """Return the position of the block that this one hangs on, or -1."""
    block = blocks[position]
    if block.kind in (HEADING, PROPERTY):
        return -1
    header = _table_start(blocks, position)
    if header < position:
        return header
    for place in reversed(range(position)):
        above = blocks[place]
        if above.kind in (HEADING, PROPERTY, FOLD):
            return -1
        if block.kind == COMMANDS:
            if above.kind == COMMANDS:
                continue
            return place if above.kind != TABLE_ROW else -1
        if above.kind == CALLOUT:
            return place if _is_inside(blocks[place : position + 1]) else -1
        is_sibling = above.kind == ITEM == block.kind and above.depth == block.depth
        if block.kind == ITEM and (is_sibling or above.depth > block.depth):
            continue
        if above.kind == COMMANDS and (block.kind == ITEM or block.depth):
            continue
        if above.kind == ITEM and above.depth < block.depth:
            return place
        if above.kind == TEXT and _leads_in(above, block, place == position - 1):
            return place
        if not block.depth or above.depth < block.depth:
            return -1
    return -1


def _table_start(blocks: list[Block], position: int) -> int:
    while position and blocks[position].kind == blocks[position - 1].kind == TABLE_ROW:
        is_rule = not blocks[position].text.strip("|-: ")
        position -= 1
        if is_rule:
            break
    return position


def _is_inside(run: list[Block]) -> bool:
    """Say whether the callout that starts these blocks still holds the last."""
    callout, *inside = run
    if callout.is_quoted:
        return inside[-1].kind != CALLOUT and all(one.is_quoted for one in inside)
    if callout.text.startswith(":::"):
        return bool(callout.text.strip(":")) and inside[-1].kind != CALLOUT
    return inside[-1].depth > callout.depth


def _leads_in(above: Block, block: Block, is_adjacent: bool) -> bool:
    end = above.text.rstrip("*_ ")
    if block.kind == TEXT:
        if is_adjacent and cues.warns_ahead(_governing_words(above)):
            return True
        return end.endswith(":") and (is_adjacent or above.depth < block.depth)
    return not end.endswith((".", "!", "?")) or cues.has_reservation(_governing_words(above))


def _governing_words(block: Block) -> str:
    """That is a lead-in's last sentence, or an outer item's first."""
    parts = block.parts()
    is_lead_in = block.kind == TEXT or block.text.rstrip("*_").endswith(":")
    start, end = parts[-1] if is_lead_in else parts[0]
    if not start:
        return block.text[:end]
    earlier = block.text[parts[-2][0] : start]
    if cues.negates(earlier) and not cues.negates(block.text[start:]):
        start = parts[-2][0]  # as in "Never do this. It looks like so:"
    if start and block.label():
        return f"{block.label()} … {block.text[start:end]}"
    return block.text[start:end]
