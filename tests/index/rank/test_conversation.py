import random

import pytest
from support.searching import Searcher

from radar_hooks.index import explanation, recall, search, store
from radar_hooks.index.language import chores
from radar_hooks.index.rank.conversation import Conversation

NAS = "ops/nas.md"
NOTES = {
    NAS: "# NAS export\n\nThe Synology share is mounted by NFS, with automount in /etc/fstab.\n",
    "printer.md": "# Printer\n\nThe Brother needs the brlaser driver. Toner is in the cupboard.\n",
    "git.md": "# Commit and push\n\nWe commit small changes, and push to a branch for review.\n",
    "bread.md": "# Sourdough\n\nFeed the starter. See https://example.org/bread/42 for more.\n",
}
ASKED = "how is the Synology NFS share mounted?"


class Talk:
    def __init__(self, searcher):
        self.searcher = searcher
        self.conversation = Conversation()

    def ask(self, asked, setting="normal"):
        vault = self.searcher.vault
        index = store.Index(vault.root)
        recalled = recall.Recall(vault, index, asked, setting, conversation=self.conversation)
        self.conversation.shown += recalled.mentions(recalled.hits)
        return [hit["path"] for hit in recalled.hits]


@pytest.fixture
def talk(tmp_path):
    return Talk(Searcher(tmp_path / "vault"))


@pytest.fixture
def mixed(talk):
    talk.searcher.add(NOTES)
    return talk


@pytest.fixture
def crowded(talk):
    words = "session checkpoint worktree shadow transcript strategy rewind metadata hook agent"
    chance = random.Random(0)
    texts = [" ".join(chance.sample(words.split(), 6)) for _ in range(40)]
    talk.searcher.add({f"{n}.md": f"# Design\n\n{text}\n" for n, text in enumerate(texts)})
    return talk


def why(talk, asked):
    return search.search(talk.searcher.vault, asked, explain="normal")["explain"]["gate"]["why"]


@pytest.mark.parametrize("asked", ["same error again", "yes, do that", "warum passiert das?"])
def test_a_short_follow_up_finds_its_subject(mixed, asked):
    assert mixed.ask(asked) == []
    mixed.conversation.previous_answer = "The Synology NFS share is not mounted. Try automount?"
    assert mixed.ask("thanks, continue") == []
    assert mixed.ask(asked) == [NAS]


def test_a_new_subject_outweighs_the_previous_turn(mixed):
    mixed.conversation.previous_prompt = ASKED
    assert mixed.ask("write a haiku about penguins migrating across glaciers") == []
    assert mixed.ask("which driver does the Brother printer need?") == ["printer.md"]


def test_a_note_is_said_once_until_it_changes(mixed):
    assert mixed.ask(ASKED) == [NAS]
    assert mixed.ask("what does /etc/fstab say about automount?") == []
    mixed.searcher.add({NAS: NOTES[NAS].replace("by NFS", "by NFS 4.1")})
    assert mixed.ask(ASKED) == [NAS]


def test_another_section_is_said_when_it_is_the_answer(mixed):
    filler = "Some plain sentence stands here to make this part long enough.\n" * 30
    sections = f"## Kerberos\n\nRenew the keytab.\n{filler}\n## Grafana\n\nEdit panels.\n{filler}"
    mixed.searcher.add({"runbook.md": f"# Runbook\n\n{sections}"})
    assert mixed.ask("renew the kerberos keytab") == ["runbook.md"]
    assert mixed.ask("edit the grafana panels") == ["runbook.md"]
    assert mixed.ask("renew the kerberos keytab") == []


@pytest.mark.parametrize("name", ["nas.md", "@ops/nas.md", r"C:\notes\ops\NAS.md", "[[nas]]"])
def test_a_note_that_the_prompt_names_is_left_out(mixed, name):
    assert mixed.ask(f"{ASKED} See {name}.") == []
    assert f"{NAS} is named" in why(mixed, f"{ASKED} See {name}.")


@pytest.mark.parametrize("name", ["old-nas.md", "other/nas.md"])
def test_a_namesake_does_not_hide_a_note(mixed, name):
    assert mixed.ask(f"{ASKED} See {name}.") == [NAS]


@pytest.mark.parametrize(
    "asked",
    [
        "commit and push",
        "ok, commit/push all changes",
        "bitte committen und pushen",
        "thanks, that's all for today",
        "thanks a lot, see you tomorrow",
        "danke, das reicht für heute",
        "/printer",
        "https://example.org/bread/4",
        "look at this: https://example.org/synology/nfs",
    ],
)
def test_a_chore_gets_nothing(mixed, asked):
    assert mixed.ask(asked, "eager") == []
    assert "chore" in why(mixed, asked)


@pytest.mark.parametrize(
    "asked", ["/etc/fstab", "how do we commit?", "/debug the printer", "push 1.9.7", "push fails"]
)
def test_a_subject_is_no_chore(asked):
    assert not chores.kind(asked)


def test_a_bare_link_brings_the_note_that_cites_it(mixed):
    assert mixed.ask("https://example.org/bread/42") == ["bread.md"]


def test_a_crowded_vault_does_not_answer_its_everyday_words(crowded):
    asked = "the transcript metadata after a rewind looks odd"
    assert crowded.ask(asked) == []
    assert "is below" in why(crowded, asked)
    assert crowded.ask(asked, "eager")


def test_five_good_notes_are_shown_in_a_crowded_vault(crowded):
    topics = ["renewal by cron", "staging limits", "DNS challenge", "wildcard names", "old keys"]
    crowded.searcher.add(
        {f"tls{n}.md": f"# Certbot certificate\n\nOn {text}.\n" for n, text in enumerate(topics)}
    )
    crowded.conversation.previous_answer = "I have renamed the button."
    assert len(crowded.ask("what do we know about the certbot certificate?")) == 5


def test_a_further_line_has_to_earn_its_place(mixed):
    mixed.searcher.add({"lunch.md": "# Lunch\n\nWe share the bill on Fridays.\n"})
    assert "lunch.md" in mixed.searcher.search(ASKED)
    assert mixed.ask(ASKED) == [NAS]
    assert "lunch.md is too weak" in why(mixed, ASKED)


def test_a_lesson_stands_above_a_record_of_the_same_words(mixed):
    text = "# Ledger resync\n\nThe ledger resync needs the signed manifest{}.\n"
    mixed.searcher.add({"done/a.md": text.format(""), "learnings/b.md": text.format(", as ever")})
    asked = "ledger resync with a signed manifest"
    assert mixed.searcher.search(asked)[0] == "done/a.md"
    assert mixed.ask(asked)[0] == "learnings/b.md"


def test_a_number_with_one_point_is_no_rare_identifier(mixed):
    mixed.searcher.add({"tea.md": "# Tea\n\nA tin costs 12.2 euros, says list 4.17.3.\n"})
    asked = "refactor the widget renderer, repaint lazily and rename the layout helpers for {}"
    assert mixed.ask(asked.format("12.2")) == []
    assert "a note holds 4.17.3" in why(mixed, asked.format("4.17.3"))


def test_a_silence_is_put_down_to_muting_only_if_the_note_would_have_come(mixed):
    mixed.conversation.muted = {NAS}
    vault = mixed.searcher.vault
    for asked, outcome in {
        ASKED: explanation.ALL_WITHHELD,
        "refactor the widget renderer, repaint lazily, and share the helpers": explanation.TOO_WEAK,
    }.items():
        hook = recall.Recall(vault, store.Index(vault.root), asked, conversation=mixed.conversation)
        assert explanation.outcome(hook, asked) == outcome


def test_a_muted_note_makes_way_for_no_weak_one(mixed):
    mixed.searcher.add(
        {
            "flag.md": "# Flags\n\nBILLING_LEGACY_ROUNDING keeps the old cents.\n",
            "floats.md": "# Floats\n\nRounding a float gives the nearest even number.\n",
        }
    )
    mixed.conversation.muted = {"flag.md"}
    assert mixed.ask("what is BILLING_LEGACY_ROUNDING?") == []
