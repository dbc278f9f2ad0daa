"""A small model-written and model-labelled ranking set.

Each question has a rival note that is nearly as good, so that one signal decides between them.
The set guards against losing a signal. It is no measure of quality: benchmarks/ has those.
"""

import pytest
from support.searching import Searcher

from radar_hooks.index.language import prompt
from radar_hooks.index.rank import ranking
from radar_hooks.index.rank.query import Query
from radar_hooks.index.store import Index

GARDEN = (
    "Tomatoes stand along the south wall, beans climb the fence, and lettuce grows under nets. "
    "Compost gets turned monthly. Spades, rakes and gloves hang inside the shed. Apples ripen "
    "late, plums early, and cherries mostly feed the birds. Hedges want trimming twice yearly. "
    "Roses bloom beside the gate, lavender lines the path, and moss covers the stone bench."
)
# The file names say nothing, since a name counts as a title.
NOTES = {
    "n1.md": "Key rotation is monthly, and the tape audit is weekly, says Operations.",
    "n2.md": "Tape rotation is monthly, and the audit of each key is weekly.",
    "n3.md": f"Drain the pump, then wrap the hose, before a first hard night frost comes. {GARDEN}",
    "n4.md": f"Our pump is loud. {GARDEN} The hose is green. Frost killed figs.",
    "n5.md": "# Firewall\n\nPorts are opened by ticket, and reviewed by two admins each quarter.",
    "n6.md": "# Moving\n\nPack the firewall and desks. The firewall is heavy.",
    "n7.md": "Invoices go to accounting on paper, stamped.",
    "n8.md": "Parking is behind the bakery.",
    "n9.md": "Guest wifi: ask reception for a voucher.",
    "n10.md": (
        "Monday a guest came, wifi worked. Tuesday another guest, wifi again, then lunch, budget "
        "talks, hiring plans, roadmap slides, travel claims and birthday cake. Wednesday no "
        "guest, no wifi. Thursday a guest, slow wifi."
    ),
    "n11.md": "E4711 means a full queue. E4711 clears itself, unless E4711 repeats hourly.",
    "n12.md": "Seen lately: E4711, among older codes.",
    "n13.md": "The PostgreSQL upgrade needs one whole free evening.",
    "n14.md": "The laptop upgrade needs an evening.",
}
QUESTIONS = {
    "how often is key rotation?": "n1.md",
    "frost: what about hose and pump?": "n3.md",
    "firewall": "n5.md",
    "where do invoices belong? I arrive tomorrow morning, bring coffee, fetch parcels, "
    "greet colleagues and find parking": "n7.md",
    "guest wifi": "n9.md",
    "E4711": "n11.md",
    "postgrsql upgrade": "n13.md",
}
FLOOR = len(QUESTIONS)


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    made = Searcher(tmp_path_factory.mktemp("ranking"))
    made.add(NOTES)
    return made


def answered(searcher):
    """List the questions for which the right note has the single best score."""
    right = []
    for question, note in QUESTIONS.items():
        query = Query(Index(searcher.vault.root), prompt.passages(question), chat=True)
        first, second = ranking.rank(query)[:2]
        if first.path == note and first.score > second.score:
            right.append(question)
    return right


def test_the_ranking_reaches_the_floor(searcher):
    assert len(answered(searcher)) >= FLOOR


@pytest.mark.parametrize("signal", ranking.WEIGHTS)
def test_without_any_one_signal_it_falls_below_the_floor(searcher, monkeypatch, signal):
    monkeypatch.setitem(ranking.WEIGHTS, signal, 0)
    assert len(answered(searcher)) < FLOOR
