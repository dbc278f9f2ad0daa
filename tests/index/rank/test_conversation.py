import random

import pytest
from support.searching import Searcher

from radar_hooks.index import recall, search, store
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
    asked = "transcript rewind metadata"
    assert store.Index(crowded.searcher.vault.root).crowding == 1
    assert crowded.ask(asked) == []
    assert "crowding" in why(crowded, asked)
    assert crowded.ask(asked, "eager")


def test_five_good_notes_are_shown_in_a_crowded_vault(crowded):
    topics = ["renewal by cron", "staging limits", "DNS challenge", "wildcard names", "old keys"]
    crowded.searcher.add(
        {f"tls{n}.md": f"# Certbot certificate\n\nOn {text}.\n" for n, text in enumerate(topics)}
    )
    crowded.conversation.previous_answer = "I have renamed the button."
    assert len(crowded.ask("what do we know about the certbot certificate?")) == 5


def test_a_muted_note_opens_the_gate_for_no_other(mixed):
    mixed.searcher.add(
        {
            "flag.md": "# Flags\n\nBILLING_LEGACY_ROUNDING keeps the old cents.\n",
            "floats.md": "# Floats\n\nRounding a float gives the nearest even number.\n",
        }
    )
    mixed.conversation.muted = {"flag.md"}
    assert mixed.ask("what is BILLING_LEGACY_ROUNDING?") == []
