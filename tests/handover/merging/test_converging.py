"""Random work on several clones, merged or rebased as git would call the driver."""

import os
import random
from collections import Counter

import pytest

from radar_hooks.core.actor import Actor
from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import Refused
from radar_hooks.handover.board import add, claim, done, move, note, release
from radar_hooks.handover.board.parse import Board
from radar_hooks.handover.merging import driver
from radar_hooks.knowledge.notes.append import append
from radar_hooks.knowledge.notes.correct import correct
from radar_hooks.knowledge.notes.set_key import set_key
from radar_hooks.vault import create
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown import entries, notices
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.writing.writer import Writer

SEEDS = range(int(os.environ.get("PYTEST_MERGE_SEEDS", 8)))
NOTES = [
    "# Grüße\n\nIntro.\n\n## Ports\n\nDone.\n\n### Old\n\n- a\n\n## Disks\n\n```\nx\n```\n",
    "---\ntitle: Grüße\n---\nOne line without an end",
    "---\ntags: [a]\n---\n",
    "Ports\n-----\nDone.\n\nDisks\n-----\nDone.\n",
]
SETTINGS = '%% kanban:settings\n```\n{"kanban-plugin":"basic","lane-width":300}\n```\n%%'
BOARDS = [
    None,
    "---\nkanban-plugin: basic\n---\n\n## Offen\n\n- [ ] Größe\n    mehr\n- [ ] Zwei\n\n\n"
    f"## Wartet\n\n\n## In Arbeit (3)\n\n\n## Fertig\n\n**Fertiggestellt**\n\n\n{SETTINGS}",
    "# Plan\n\nSome prose.\n\n## Wartet\n* Größe\n\nBetween.\n\n* Zwei\n## Later\nOnly prose.\n",
]
FORMS = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]
TAILS = ["", "\n\nDone.", "\n\n```\nx\n```", "\n\n- a\n\n## Result\n\nDone."]


class Clone:
    def __init__(self, folder, name, file, data):
        self.name = name
        self.file = folder / name / file
        create.prepare(str(self.file.parent), create=True, dry_run=False)
        self.file.write_bytes(data)
        self.history = [data]  # what it last pulled, and its own commits since

    def writer(self, rng):
        context = Context.of(self.file.parent, Actor("codex", self.name))
        return Writer(context, 1.8e9 + rng.randrange(600), rng.randbytes(8).hex())

    def commit(self):
        self.history.append(self.file.read_bytes())

    def pull(self, origin, rebase):
        if not rebase:
            self.history = [self.history[0], self.history[-1]]
        states = [origin]
        for base, own in zip(self.history, self.history[1:], strict=False):
            merged = driver.merge(self.file.name, base, states[-1], own, lambda _: False)
            assert not merged.conflict, decode(merged.data).text
            assert driver.merge(self.file.name, base, own, states[-1], lambda _: False) == merged
            states.append(merged.data)
        self.history = states
        self.file.write_bytes(states[-1])

    def push(self):
        self.history = self.history[-1:]
        return self.history[0]


def converged(folder, rng, file, text, work):
    """Return the text that all clones end with, after checking that it kept its form."""
    encoding, newline = rng.choice(FORMS) if text else FORMS[0]
    origin = (text or "").replace("\n", newline).encode(encoding)
    clones = [Clone(folder, name, file, origin) for name in "abc"[: rng.choice([2, 3])]]
    for step in range(18):
        clone = rng.choice(clones)
        if rng.random() < 0.2:
            clone.pull(origin, rebase=rng.random() < 0.5)
            if rng.random() < 0.7:
                origin = clone.push()
            continue
        try:
            work(clone, f"text{step:02}")
        except Refused:
            continue
        clone.commit()
    for clone in clones * 2:
        clone.pull(origin, rebase=rng.random() < 0.5)
        origin = clone.push()
    assert {clone.file.read_bytes() for clone in clones} == {origin}
    result = origin.decode(encoding).replace(newline, "\n")
    assert result.replace("\n", newline).encode(encoding) == origin
    return result


def keeps_the_lines(before, after):
    rest = iter(after.splitlines())
    return all(line in rest for line in before.splitlines() if line and "tags" not in line)


@pytest.mark.parametrize("seed", sorted({*SEEDS, 10, 14, 25, 46}))  # these displace a section
def test_entries_notices_and_keys_stand_once(tmp_path, seed):
    rng = random.Random(seed)
    start = NOTES[seed % len(NOTES)]
    appended, corrected, keys, tags = {}, [], {}, set()
    sections = {}

    def work(clone, text):
        writer = clone.writer(rng)
        action = rng.choice(["append", "append", "append", "correct", "set", "tag"])
        if action == "append":
            heading = rng.choice(["", "", "Ports", "Disks", "New"])
            append(writer, "log.md", text + rng.choice(TAILS), heading)
            appended[writer.id] = text
            sections[text] = heading
        elif action == "correct":
            correct(writer, "log.md", text, heading=rng.choice(["", "Ports"]))
            corrected.append(text)
        elif action == "set":
            set_key(writer, "log.md", f"key-{clone.name}", text)
            keys[f"key-{clone.name}"] = text
        else:
            present = Note("", clone.file.read_bytes()).header.texts("tags")
            set_key(writer, "log.md", "tags", ", ".join([*present, text]))
            tags.add(text)

    result = converged(tmp_path, rng, "log.md", start, work)
    merged = Note("log.md", result.encode())
    for text in [*appended.values(), *corrected, *keys.values(), *tags]:
        assert result.count(text) == 1, result
    found = {entry.id: merged.lines[entry.lines.start + 2] for entry in entries.read(merged)}
    assert found == appended, result
    assert sorted(notice["text"] for notice in notices.read(merged)) == corrected, result
    headings = [one for one in merged.headings if one.text in ("Ports", "Disks", "New")]
    assert len(headings) == len({one.text for one in headings}), result
    for text, heading in sections.items():
        above = [one.text for one in headings if one.line < merged.lines.index(text)]
        assert not heading or above[-1] == heading, result
    assert keys.items() <= merged.header.values.items()
    assert tags <= set(merged.header.texts("tags"))
    assert keeps_the_lines(start, result), result


@pytest.mark.parametrize("seed", SEEDS)
def test_cards_stand_once_with_one_claim_and_all_their_texts(tmp_path, seed):
    rng = random.Random(seed)
    start = BOARDS[seed % len(BOARDS)]
    titles = Counter(card.title for card in Board(start or "").cards)
    texts = []

    def work(clone, text):
        writer = clone.writer(rng)
        cards = Board(decode(clone.file.read_bytes()).text).cards
        action = rng.choice(["add", "claim", "claim", "note", "done", "move", "release"])
        if action == "add" or not cards:
            add.add(writer, f"Card {text[4:]}", text, "it works")
            titles[f"Card {text[4:]}"] += 1
            texts.append(text)
            return
        card = rng.choice(cards).id
        if action == "claim":
            claim.claim(writer, card, take_over=rng.random() < 0.3)
        elif action == "note":
            note.note(writer, card, text)
            texts.append(text)
        elif action == "done":
            done.done(writer, card, text)
            texts.append(text)
        elif action == "move":
            move.move(writer, card, rng.choice(["Wartet", "open", "done"]))
        else:
            release.release(writer, card)

    result = converged(tmp_path, rng, "board.md", start, work)
    board = Board(result)
    assert Counter(card.title for card in board.cards) == titles, result
    assert len({card.id for card in board.cards}) == len(board.cards)
    assert len({lane.name for lane in board.lanes}) == len(board.lanes), result
    for text in texts:
        assert result.count(text) == 1, result
    for card in board.cards:
        assert len(card.claims) <= 1, result
        assert not card.reopened_by_hand, result
    frame = [line for line in (start or "").splitlines() if not line.startswith(("- ", "* ", " "))]
    assert keeps_the_lines("\n".join(frame), result), result


def entry(id):
    byline = entries.first_line(entries.byline(1.8e9, "codex", "a"), id, in_section=True)
    return f"\n{byline}\n\nText {id}.\n"


@pytest.mark.parametrize(
    "one",
    [
        f"# Log\n\n## Ports\n{entry('a')}\n## Misc\n\nText.\n",
        "# Log\n\n## Ports\nText a.\n\n## Misc\n\nText.\n",
        f"# Log\n\n## Misc\n\nText.\n\n## ports\n{entry('a')}",
    ],
)
def test_a_heading_that_the_other_side_has_elsewhere_or_in_another_case_stands_once(one):
    base = "# Log\n\n## Misc\n\nText.\n"
    other = f"{base}\n## Ports\n{entry('b')}"
    merged = driver.merge("log.md", base.encode(), one.encode(), other.encode(), lambda _: False)
    _, section = merged.data.decode().lower().split("## ports\n")
    section = section.partition("## misc")[0]
    assert not merged.conflict and "text a." in section and "text b." in section
