"""A correction of one section leaves the rest of its note alone."""

import itertools
import time

import pytest
from support.searching import Searcher
from support.tools import with_tools

from radar_hooks.core.actor import Actor
from radar_hooks.core.errors import Refused
from radar_hooks.handover.projects import resume
from radar_hooks.knowledge.notes import add, correct, read, revise
from radar_hooks.knowledge.notes.past import restore
from radar_hooks.knowledge.review import decide, supersede
from radar_hooks.knowledge.sources import pin
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies import versions
from radar_hooks.vault.markdown import notices
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import names
from radar_hooks.vault.writing.writer import Writer

BODY = """# Shop

## Database

The walrus listens on 5432.

### Next steps

- [ ] Tune the pelican.

## Mail

The ocelot relays it.

### Next steps

- [ ] Sign the tapir.
"""


class Shop(Searcher):
    def __init__(self, folder):
        super().__init__(folder)
        self._requests = itertools.count()
        self.add({"shop.md": f"---\ntype: project\n---\n{BODY}"})

    def writer(self, name="human:owner"):
        return Writer(
            Context.of(self.vault.root, Actor(name, "alpha")),
            time.time(),
            f"{next(self._requests):016x}",
        )

    def correct(self, heading, reason="It moved to Lisbon"):
        correct.correct(self.writer(), "shop", reason, heading=heading)

    def hit(self, asked):
        self.add({})
        return self.hits(asked)[0]

    def flagged(self):
        words = ["walrus", "pelican", "ocelot", "tapir"]
        return [word for word in words if "corrected" in self.hit(word)["flags"]]


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path / "vault")


def test_only_the_section_and_its_subsections_are_flagged(shop):
    shop.correct("database")
    assert shop.flagged() == ["walrus", "pelican"]
    assert "Lisbon" in shop.hit("pelican")["snippet"]
    assert "Lisbon" not in shop.hit("ocelot")["snippet"]


def test_the_words_of_a_correction_lead_to_its_section(shop):
    shop.correct("Mail")
    snippet = shop.hit("Lisbon")["snippet"]
    assert snippet == "It moved to Lisbon (in the note: Mail › The ocelot relays it.)"


def test_a_correction_of_the_whole_note_still_counts(shop):
    shop.correct("", "The shop has closed")
    shop.correct("Mail > Next steps")
    assert shop.hit("tapir")["snippet"].startswith("It moved to Lisbon; The shop has closed")
    assert shop.hit("ocelot")["snippet"].startswith("The shop has closed")


@pytest.mark.parametrize("heading", ["Next steps", "Printer"])
def test_an_unclear_heading_gets_the_candidates(shop, heading):
    before = (shop.folder / "shop.md").read_bytes()
    with pytest.raises(Refused, match=r"Shop > Database > Next steps.*Shop > Mail > Next steps"):
        shop.correct(heading)
    assert (shop.folder / "shop.md").read_bytes() == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_notice_goes_below_an_underlined_heading(shop, encoding):
    head = "Größe\r\n-----\r\n\r\n"
    rest = "Für die Tür.\r\n"
    (shop.folder / "shop.md").write_bytes((head + rest).encode(encoding))
    shop.correct("Größe")
    text = (shop.folder / "shop.md").read_bytes().decode(encoding)
    assert text.startswith(f"{head}> [!warning]")
    assert text.endswith(f"Lisbon\r\n\r\n{rest}")


def test_resume_doubts_only_that_section(shop):
    shop.correct("Database")
    shop.add({})
    (point,) = resume.all_points(shop.vault)["points"]
    doubted = {one["text"]: "check" in one["detail"] for one in point["statements"]}
    assert doubted == {"Tune the pelican.": True, "Sign the tapir.": False}


def test_a_citation_of_another_section_stays_fresh(shop):
    cited = {"lemur": "shop.md#Database", "bison": "shop.md#Mail", "heron": "shop.md"}
    for word, source in cited.items():
        cites = pin.prepare(Context.of("").but(folder=str(shop.folder)), [source])
        add.add(shop.writer(), word, f"About the {word}.", "durable", cites=cites)
    shop.correct("Database > Next steps")
    assert [word for word in cited if shop.hit(word)["flags"]] == ["lemur", "heron"]


@pytest.mark.parametrize(
    ("body", "flagged"),
    [(BODY, ["ocelot", "tapir"]), (BODY.replace("## Mail", "## Post"), [])],
    ids=["kept", "renamed"],
)
def test_an_agents_revision_keeps_the_notice_with_its_heading(shop, body, flagged):
    shop.correct("Mail")
    revise.revise(
        shop.writer("codex"), "shop", body, read.read(Context.of(shop.vault.root), "shop")["sha256"]
    )
    (notice,) = notices.read(names.read_note(shop.vault, "shop.md"))
    assert notice["part"].full_name == "Shop > Mail"
    assert shop.flagged() == flagged


def test_an_agent_cannot_restore_it_away(shop):
    shop.correct("Mail")
    first = versions.history(shop.vault, "shop.md")[0]
    with pytest.raises(Refused, match="undo a correction"):
        restore.restore(shop.writer("codex"), "shop", first.sha)


@pytest.mark.slow
def test_the_command_and_the_tool_take_a_heading(machine, vault):
    (vault / "shop.md").write_text(BODY)
    machine.run("correct", "shop", "--heading", "Mail", "--reason", "It is gone")

    async def scenario(call):
        await call("correct", note="shop", reason="It is new", heading="Database")

    with_tools(machine, scenario)
    found = notices.read(Note("shop.md", (vault / "shop.md").read_bytes()))
    assert [notice["part"].names[-1] for notice in found] == ["Database", "Mail"]


@pytest.mark.parametrize(
    ("language", "remark"),
    [("en", "proposed to be superseded by new.md"), ("de", "Ablösung durch new.md vorgeschlagen")],
)
def test_a_proposal_shows_until_it_is_decided(shop, language, remark):
    settings = f'format = 1\nlanguage = "{language}"\n'
    shop.add({"new.md": "# New\n\nA gecko.\n", ".radar/vault.toml": settings})
    item = supersede.supersede(shop.writer("codex"), "shop", "new", "It is newer")
    assert shop.hit("walrus")["remark"] == remark
    assert shop.hit("gecko")["flags"] == []
    decide.decide(shop.writer(), item["id"], False)
    assert shop.hit("walrus")["flags"] == []
