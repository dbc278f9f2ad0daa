"""What meaning adds to the hook's lines, with given similarities in place of a model."""

import random

import pytest

from radar_hooks.index import explanation, recall, search, store
from radar_hooks.index.meaning import client
from radar_hooks.index.meaning.meaning import Meaning
from radar_hooks.index.rank.conversation import Conversation

NOTES = {
    "garage.md": "# Garage\n\nThe mechanic charged 400 euros for the brakes.\n",
    "relay.md": "# Relay\n\nThe relay forwards mail through port 2525.\n",
    "bread.md": "# Bread\n\nFeed the starter the evening before.\n",
    "vet.md": "# Vet\n\nThe puppy has his vaccination in March.\n",
    "pool.md": "# Pool\n\nThe mirror is scrubbed monthly.\n",
    "tax.md": "# Tax\n\nReceipts are kept for ten years.\n",
}
PARAPHRASE = "What did the automobile repair cost?"
BY_WORDS = "through which port does the relay forward mail?"


@pytest.fixture
def closeness(searcher, monkeypatch):
    """The similarity that the model gives to each note, whatever is asked."""
    searcher.add(NOTES)
    given = dict.fromkeys(NOTES, 0.1)

    class Question:
        problem = ""

        def answer(self, hashes, closest, seconds):
            index = store.Index(searcher.vault.root)
            rows = []
            for path in sorted(given, key=given.get, reverse=True):
                sections = index.find(index.term("path", path), 20)
                rows += [[one, given[path], 0] for one in index.numbers(store.TEXT_HASH, sections)]
            return {"sections": rows, "mean": 0.0}

        def close(self):
            pass

    monkeypatch.setattr(client, "Question", lambda *arguments, **options: Question())
    return given


def hook(searcher, asked, setting="normal", conversation=None):
    vault = searcher.vault
    meaning = Meaning("model", vault.root, asked)
    return recall.Recall(vault, store.Index(vault.root), asked, setting, "", meaning, conversation)


def paths(recalled):
    return [hit["path"] for hit in recalled.hits]


def verdict(searcher, asked):
    return search.search(searcher.vault, asked, explain="normal", model="model")["explain"]["gate"]


def test_a_note_that_stands_out_is_added(searcher, closeness):
    closeness["garage.md"] = 0.45
    assert searcher.ask(PARAPHRASE) == ""
    recalled = hook(searcher, PARAPHRASE)
    assert paths(recalled) == ["garage.md"]
    assert explanation.outcome(recalled, PARAPHRASE) == explanation.MEANING
    assert "meaning adds garage.md (lead 0.38, needed 0.3)" in verdict(searcher, PARAPHRASE)["why"]
    assert paths(hook(searcher, PARAPHRASE, "quiet")) == []


def test_a_note_that_is_as_close_as_many_is_not(searcher, closeness):
    closeness.update(dict.fromkeys(NOTES, 0.6), **{"garage.md": 0.65})
    found = verdict(searcher, PARAPHRASE)
    assert not found["speaks"]
    assert "garage.md, does not stand out" in found["why"]


def test_the_sections_of_one_note_are_not_its_rivals(searcher, closeness):
    parts = [f"## Visit {n}\n\n{f'The mechanic changed tyre {n} again. ' * 50}\n" for n in range(6)]
    searcher.add({"garage.md": "\n".join(parts)})
    closeness["garage.md"] = 0.6
    assert paths(hook(searcher, PARAPHRASE)) == ["garage.md"]


def test_the_plain_lines_stand_whatever_the_model_says(searcher, closeness):
    plain = recall.Recall(searcher.vault, store.Index(searcher.vault.root), BY_WORDS).hits
    assert plain
    chance = random.Random(1)
    counts = set()
    for _ in range(30):
        closeness.update({path: chance.random() for path in NOTES})
        found = hook(searcher, BY_WORDS).hits
        assert found[: len(plain)] == plain
        counts.add(len(found) - len(plain))
    assert counts == {0, 1}


def test_meaning_takes_no_credit_for_a_line_that_the_words_brought(searcher, closeness):
    closeness["relay.md"] = 0.9
    found = verdict(searcher, BY_WORDS)
    assert found["paths"] == ["relay.md"]
    assert (
        "meaning adds nothing: the closest note, relay.md, is shown for its words" in found["why"]
    )


def test_no_note_is_added_that_is_muted_or_was_shown(searcher, closeness):
    closeness["garage.md"] = 0.9
    first = hook(searcher, PARAPHRASE)
    again = hook(searcher, PARAPHRASE, conversation=Conversation(shown=first.mentions(first.hits)))
    assert (paths(again), again.is_repetition) == ([], True)
    muted = hook(searcher, PARAPHRASE, conversation=Conversation(muted={"garage.md"}))
    assert (paths(muted), muted.decision.withheld) == ([], {"garage.md": "muted"})
