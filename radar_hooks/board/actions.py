"""What can be done to a card. Each is one read, change and verified write of the whole file."""

import re
from collections.abc import Callable
from typing import Any

from radar_hooks.base import actor
from radar_hooks.base.errors import Refused
from radar_hooks.board import addressees, overview, parse
from radar_hooks.board import edit as layout
from radar_hooks.board.parse import Board, Card
from radar_hooks.markdown import dates, merge_marks
from radar_hooks.vault import names, splice
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer, line_of

Json = dict[str, Any]
_LAST_ROUND = ("claimed-by", "done-by", "reopened-by", "result")


class _Draft:
    """The board's text while one action changes it."""

    def __init__(self, writer: Writer, raw: str, newline: str) -> None:
        self.board, self.newline = Board(raw), newline
        self.german = writer.vault.settings["language"] == "de"

    def find(self, name: str) -> Card:
        found = [card for card in self.board.cards if card.id.lower() == name.lstrip("^").lower()]
        if not found:
            raise Refused(f"there is no card {name}", "`radar-hooks board list` shows the ids.")
        if len(found) > 1:
            lanes = " and ".join(card.lane.name for card in found)
            raise Refused(
                f"the card {name} stands in {lanes}", "A person must remove one in an editor."
            )
        return found[0]

    def detail(self, key: str, value: str) -> str:
        return f"{layout.indent_of(self.board)}{key}:: {layout.guarded(value)}{self.newline}"

    def lane(self, role: str) -> parse.Lane:
        self.board = layout.with_lane(self.board, role, self.newline, self.german)
        lane = self.board.lane_for(role)
        assert lane
        return lane

    def move(self, name: str, lane: parse.Lane, drop: str = "", add: tuple[str, ...] = ()) -> str:
        card = self.find(name)
        first, *rest = layout.ticked(card, lane)
        if card.reopened_by_hand or layout.reopens(card, lane):
            rest = [_retired(line) for line in rest]
        add = tuple(card.margin + line for line in add)
        twins = sum(other.written_title == card.written_title for other in self.board.cards) > 1
        if not card.own_id and (add or twins):
            first = f"{first.rstrip()} ^{card.id}{self.newline}"
        rest = [
            line
            for line in rest
            if not ((found := parse.DETAIL.match(line)) and found[1].lower() == drop)
        ]
        # Directly under the title, where no code fence of the card can hold them.
        known = next((n for n, line in enumerate(rest) if not parse.DETAIL.match(line)), len(rest))
        return layout.put(
            self.board, lane, [first, *rest[:known], *add, *rest[known:]], self.newline, card
        )


def _retired(line: str) -> str:
    """What a reopened card says of its last round stays on it, under a key that no longer counts."""
    found = parse.DETAIL.match(line)
    if not found or found[1].lower() not in _LAST_ROUND:
        return line
    return f"{line[: found.start(1)]}earlier-{line[found.start(1) :]}"


def _act(writer: Writer, name: str, edit: Callable[[_Draft], str]) -> Json:
    path = overview.path_of(writer.vault)
    result: Json = {}

    def checked(raw: str, newline: str) -> str:
        if merge_line := merge_marks.first_line(raw):
            raise Refused(
                f"it has merge marks from line {merge_line}, so nobody knows who holds which card",
                "A person must resolve them in an editor. `radar-hooks board list` shows both sides.",
            )
        draft = _Draft(writer, raw, newline)
        before = [card.id for card in draft.board.cards]
        after = _Draft(writer, new := edit(draft), newline)
        card = after.find(name)
        if sorted(before if card.id in before else [*before, card.id]) != sorted(
            c.id for c in after.board.cards
        ):
            raise Refused(
                "its other cards would not stay as they are",
                "Look for an unclosed code fence in it.",
            )
        over = card.lane.limit and len(card.lane.cards) > card.lane.limit
        result.update(overview.describe(card, writer.vault, writer.now))
        result["warnings"] = (
            [f"{card.lane.name} is over its limit of {card.lane.limit}"] if over else []
        )
        return new

    def change(old: bytes | None) -> bytes:
        if old is None:
            overview.refuse_if_evicted(writer.vault, path)
        blank = layout.blank(writer.vault.settings["language"] == "de").encode()
        return splice.apply(path, old or blank, checked)

    return {**writer.rewrite(path, change), **result}


@operation("board_add", only_adds=True, takes_text=True)
def add(
    writer: Writer, title: str, finding: str, done_when: str, machine: str = "", project: str = ""
) -> Json:
    name = writer.id[:6]
    tag = f" #for/{actor.label(machine)}" if machine else ""
    first = f"- [ ] {layout.guarded(line_of(title, 'title', 300))}{tag} ^{name}"
    details = {
        "finding": line_of(finding, "finding"),
        "done-when": line_of(done_when, "condition for done"),
    }
    details |= {"project": line_of(project, "project")} if project else {}
    details["added-by"] = _signed(writer)
    warnings: list[str] = []

    def edit(draft: _Draft) -> str:
        if machine:
            warnings[:] = addressees.warnings(writer, draft.board, actor.label(machine))
        if any(card.id == name for card in draft.board.cards):
            return "".join(draft.board.lines)
        lane = draft.lane(parse.OPEN)
        return layout.put(
            draft.board, lane, [first, *map(draft.detail, details, details.values())], draft.newline
        )

    result = _act(writer, name, edit)
    return {**result, "warnings": warnings + result["warnings"]}


def _signed(writer: Writer) -> str:
    return f"{writer.actor.machine} ({writer.actor.name}) {dates.stamp(writer.now)}"


def _refuse_claimed(card: Card) -> Refused:
    holder = f"{card.id} is claimed by {card.detail('claimed-by')}"
    return Refused(holder, "Leave it to them. If the claim is abandoned, add --take-over.")


def _is_here(writer: Writer, machine: str) -> bool:
    return machine.lower() == writer.actor.machine.lower()


@operation("board_claim")
def claim(writer: Writer, id: str, take_over: bool = False, any_machine: bool = False) -> Json:
    def edit(draft: _Draft) -> str:
        card = draft.find(id)
        if card.is_done:
            raise Refused(
                f"{card.id} is done", "To open it again, `board move` it to another lane."
            )
        if (
            card.claims and not take_over
        ):  # even from this machine: another session may be at work on it
            raise _refuse_claimed(card)
        if card.machine and not _is_here(writer, card.machine) and not any_machine:
            raise Refused(
                f"{card.id} is meant for {card.machine}",
                "To do it here all the same, add --any-machine.",
            )
        earlier = [
            draft.detail("taken-from", claim) for claim in card.details("claimed-by") if card.claims
        ]
        return draft.move(
            id,
            draft.lane(parse.DOING),
            "claimed-by",
            (*earlier, draft.detail("claimed-by", _signed(writer))),
        )

    return _act(writer, id, edit)


def _own_card(writer: Writer, draft: _Draft, name: str, take_over: bool) -> Card:
    card = draft.find(name)
    if (
        card.claims
        and not take_over
        and not any(_is_here(writer, claim[0]) for claim in card.claims)
    ):
        raise _refuse_claimed(card)
    return card


@operation("board_release")
def release(writer: Writer, id: str, take_over: bool = False) -> Json:
    def edit(draft: _Draft) -> str:
        card = _own_card(writer, draft, id, take_over)
        if card.is_done or not card.claims:
            raise Refused(
                f"{card.id} is {'done' if card.is_done else 'not claimed'}",
                "See `radar-hooks board list`.",
            )
        return draft.move(id, draft.lane(parse.OPEN), "claimed-by")

    return _act(writer, id, edit)


@operation("board_done", takes_text=True)
def done(writer: Writer, id: str, result: str = "", take_over: bool = False) -> Json:
    def edit(draft: _Draft) -> str:
        card = _own_card(writer, draft, id, take_over)
        details = [draft.detail("result", line_of(result, "result"))] if result.strip() else []
        if card.lane.role in parse.FINISHED:
            last = [draft.detail("result", said) for said in card.details("result")[-1:]]
            return draft.move(id, card.lane, add=() if details == last else tuple(details))
        return draft.move(
            id, draft.lane(parse.DONE), add=(*details, draft.detail("done-by", _signed(writer)))
        )

    return _act(writer, id, edit)


@operation("board_move")
def move(writer: Writer, id: str, lane: str, take_over: bool = False) -> Json:
    def edit(draft: _Draft) -> str:
        wanted = names.fold(re.sub(r"\s*\(\d+\)$", "", lane.strip()))
        lanes = [known for known in draft.board.lanes if names.fold(known.name) == wanted]
        if not (lanes := lanes or [known for known in draft.board.lanes if known.role == wanted]):
            raise Refused(
                f"it has no lane {lane}",
                f"Its lanes: {', '.join(known.name for known in draft.board.lanes)}.",
            )
        card = draft.find(id)
        if lanes[0].role in parse.FINISHED and not card.is_done:
            _own_card(writer, draft, id, take_over)
            return draft.move(id, lanes[0], add=(draft.detail("done-by", _signed(writer)),))
        signature = (
            (draft.detail("reopened-by", _signed(writer)),)
            if layout.reopens(card, lanes[0])
            else ()
        )
        return draft.move(id, lanes[0], add=signature)

    return _act(writer, id, edit)
