from support.machine import write_notes

from radar_hooks.handover.projects.collectors import cards, pages
from radar_hooks.vault import marker
from radar_hooks.vault.markdown.note import Note


def test_a_pages_sections_are_known_through_their_decoration():
    text = (
        "---\ntype: project\n---\n# Shop\n"
        "## 1. Proposed decisions\n- Use a queue\n"
        "## __Decisions__\n- Use one database\n"
        "## 2. ⏳ Waiting:\n- The licence\n"
        "## [Reading](https://example.org/questions)\n- A book\n"
    )
    content = pages.read(Note("shop.md", text.encode()), 0, {}, marker.complete({}, ""))
    kinds = [one["kind"] for one in content["statements"]]
    assert kinds == ["proposal", "decision", "blocker"]


def test_a_cards_tag_names_its_project_wherever_it_stands(vault):
    board = "## Open\n- [ ] #shop pay the bill `#code` #till/bugs\n"
    write_notes(vault, {".radar/vault.toml": "", "board.md": board})
    (named,), _ = cards.collect(marker.reach(str(vault)))
    assert named.names - {""} == {"shop", "till"}
