"""Change one card. Each operation is one read, change and verified write of the whole board."""

from collections.abc import Callable, Sequence

from radar_hooks.core.errors import Changed, Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.core.texts import at_desk
from radar_hooks.handover.board import edit, overview
from radar_hooks.handover.board.card import DETAIL, LOST_CLAIM, Card, Lane, detail_key
from radar_hooks.handover.board.parse import Board
from radar_hooks.vault.markdown import dates, merge_marks
from radar_hooks.vault.writing import splice
from radar_hooks.vault.writing.operation import State
from radar_hooks.vault.writing.writer import Writer, Written

CARD_STATE = State("card", ["id"])
_KEYS_OF_A_ROUND = ("claimed-by", "done-by", "reopened-by", "result", LOST_CLAIM)


class CardWritten(Written, overview.CardView):
    """The board's file, and the card as it now stands."""


class Draft:
    """The board's text while one operation changes it."""

    def __init__(self, writer: Writer, raw: str, newline: str) -> None:
        self.board = Board(raw)
        self.newline = newline
        self._writer = writer

    def find(self, card_id: str) -> Card:
        found = [card for card in self.board.cards if card.has_id(card_id)]
        if not found:
            raise Refused(
                at_desk.NO_CARD.instead_of(f"there is no card {card_id}"),
                "`radar-hooks board list` shows the ids.",
            )
        if len(found) > 1:
            lanes = " and ".join(card.lane.name for card in found)
            raise Refused(
                at_desk.CARD_TWICE.instead_of(f"the card {card_id} stands in {lanes}"),
                "A person must remove one in an editor.",
            )
        return found[0]

    def is_this_machine(self, machine: str) -> bool:
        return machine.lower() == self._writer.actor.machine.lower()

    def check_not_held_elsewhere(self, card: Card, take_over: bool) -> None:
        if take_over or not card.claims:
            return
        if not any(self.is_this_machine(claim.machine) for claim in card.claims):
            raise already_claimed(card)

    def detail(self, key: str, value: str) -> str:
        """Return a `key:: value` line for a card."""
        return f"{edit.indent_of(self.board)}{key}:: {edit.guarded(value)}{self.newline}"

    def signature(self, key: str) -> str:
        return self.detail(key, self.signed())

    def signed(self) -> str:
        actor = self._writer.actor
        return f"{actor.machine} ({actor.name}) {dates.stamp(self._writer.now)}"

    def lane(self, role: str) -> Lane:
        """Return the lane with this role, adding one if the board has none."""
        language = self._writer.language
        self.board = edit.with_lane(self.board, role, self.newline, language)
        lane = self.board.lane_for(role)
        assert lane
        return lane

    def move(
        self, card_id: str, lane: Lane, drop: str = "", add: Sequence[str] = (), box: str = ""
    ) -> str:
        """Return the board with the card moved, its detail `drop` gone and the lines `add` new."""
        card = self.find(card_id)
        title, *details = edit.ticked(card, lane, box)
        if card.reopened_by_hand or edit.reopens(card, lane):
            details = [_retired(line) for line in details]
        namesakes = [one for one in self.board.cards if one.written_title == card.written_title]
        if not card.own_id and (add or len(namesakes) > 1):
            title = f"{title.rstrip()} ^{card.id}{self.newline}"
        if drop:
            details = [line for line in details if detail_key(line) != drop]
            # It was lost to the claim that ends here.
            details = [_retired(one) if detail_key(one) == LOST_CLAIM else one for one in details]
        place = _place_for_details(details)
        details[place:place] = [card.margin + line for line in add]
        return edit.put(self.board, lane, [title, *details], self.newline, card)

    def annotate(self, card: Card, line: str) -> str:
        """Return the board with one more detail on the card, whose state stays as it is."""
        title, *details = card.lines
        if not card.own_id:
            title = f"{title.rstrip()} ^{card.id}{self.newline}"
        details.insert(_place_for_details(details), card.margin + line)
        return edit.put(self.board, card.lane, [title, *details], self.newline, card)


def _place_for_details(details: list[str]) -> int:
    """New lines join those directly under the title, where no code fence can hold them."""
    place = 0
    while place < len(details) and detail_key(details[place]):
        place += 1
    return place


def already_claimed(card: Card) -> Refused:
    who = card.detail("claimed-by")
    return Refused(
        at_desk.CLAIMED.instead_of(
            f"{card.id} is claimed by {who}", who=who, title=secrets.mask(card.title)
        ),
        "Leave it to them. If the claim is abandoned, add --take-over.",
    )


def _retired(line: str) -> str:
    """A reopened card keeps the details of its last round, under keys that no longer count."""
    found = DETAIL.match(line)
    if not found or found[1].lower() not in _KEYS_OF_A_ROUND:
        return line
    return f"{line[: found.start(1)]}earlier-{line[found.start(1) :]}"


def change_card(
    writer: Writer,
    card_id: str,
    new_text: Callable[[Draft], str],
    expect_version: str = "",
    removes: bool = False,
) -> CardWritten:
    """Write the board that `new_text` returns, unless that would lose or double a card.

    With `expect_version`, the card must still be as the caller saw it. Other cards may differ.
    With `removes`, the card must be gone afterwards, and is returned as it stood.
    """
    path = overview.path_of(writer.vault)
    attempts: list[Card] = []  # the card as each attempt to write left it

    def checked(raw: str, newline: str) -> str:
        merge_line = merge_marks.first_line(raw)
        if merge_line:
            raise Refused(
                at_desk.MERGE_MARKS.instead_of(
                    f"it has merge marks from line {merge_line}, "
                    "so nobody knows who holds which card",
                    line=merge_line,
                ),
                "A person must resolve them in an editor. "
                "`radar-hooks board list` shows both sides.",
            )
        draft = Draft(writer, raw, newline)
        if expect_version and draft.find(card_id).version != expect_version:
            raise Changed(
                at_desk.CARD_CHANGED.instead_of(
                    f"the card {card_id} has changed since it was shown"
                ),
                "`radar-hooks board list` shows it as it is now.",
            )
        expected = [card.id for card in draft.board.cards]
        new = new_text(draft)
        after = Draft(writer, new, newline)
        if removes:
            card = draft.find(card_id)
            expected.remove(card.id)
        else:
            card = after.find(card_id)
            if card.id not in expected:
                expected.append(card.id)
        if sorted(expected) != sorted(other.id for other in after.board.cards):
            raise Refused(
                at_desk.OTHER_CARDS.instead_of("its other cards would not stay as they are"),
                "Look for an unclosed code fence in it.",
            )
        attempts.append(card)
        return new

    def change(old: bytes | None) -> bytes:
        if old is None:
            overview.refuse_if_evicted(writer.vault, path)
        blank = edit.blank(writer.language).encode()
        return splice.apply(path, old or blank, checked)

    written = writer.rewrite(path, change)
    card = attempts[-1]
    warnings = []
    if not removes and card.lane.limit and len(card.lane.cards) > card.lane.limit:
        warnings.append(
            at_desk.OVER_LIMIT.instead_of(
                f"{card.lane.name} is over its limit of {card.lane.limit}",
                lane=card.lane.name,
                limit=card.lane.limit,
            )
        )
    return {**written, **overview.describe(card, writer.vault, writer.now), "warnings": warnings}
