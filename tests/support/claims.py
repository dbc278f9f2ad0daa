"""Many processes claim one card at the same moment, through several mounts."""

import multiprocessing
import os
import time

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.handover.board import add, claim, overview
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing.writer import Writer


def writer(root, machine="alpha"):
    return Writer(Context.of(root, Actor("agent", machine)), time.time(), os.urandom(8).hex())


def _claim_all(root, machine, cards, barrier, results):
    for card in cards:
        barrier.wait()
        try:
            claim.claim(writer(root, machine), card)
            results.put((card, machine, None))
        except Refused as error:
            results.put((card, machine, error.message))


def race(folder, mounts, processes, rounds):
    """The number of rounds with exactly one winner, whom the board and every loser name."""
    (folder / ".radar").mkdir(parents=True, exist_ok=True)
    (folder / ".radar/vault.toml").touch()
    cards = [add.add(writer(folder), f"Card {n}", "found", "done")["id"] for n in range(rounds)]
    context = multiprocessing.get_context("spawn")
    barrier, results = context.Barrier(processes, timeout=120), context.Queue()
    jobs = [(mounts[n % len(mounts)], f"m{n}", cards, barrier, results) for n in range(processes)]
    children = [context.Process(target=_claim_all, args=job) for job in jobs]
    for child in children:
        child.start()
    outcomes = [results.get(timeout=120) for _ in range(processes * rounds)]
    for child in children:
        child.join()
    good = 0
    for card in overview.cards(Context.of(folder))["cards"]:
        winners = [
            machine for name, machine, refusal in outcomes if name == card["id"] and not refusal
        ]
        told = all(
            f"by {card['claimed_by']} " in refusal
            for name, _, refusal in outcomes
            if name == card["id"] and refusal
        )
        good += winners == [card["claimed_by"]] and told
    return good
