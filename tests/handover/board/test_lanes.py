import pytest
from support.claims import writer

from radar_hooks.core.errors import Refused
from radar_hooks.handover.board import claim, done, move
from radar_hooks.handover.board.parse import Board

CARD = "## Todo\n\n- [ ] Swap the disk ^c1"


def start(folder, *lanes):
    (folder / ".radar").mkdir()
    (folder / ".radar/vault.toml").touch()
    (folder / "board.md").write_text("\n\n".join(lanes) + "\n", encoding="utf-8")
    return writer(folder)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## 1. To-Do:\n## 2️⃣ __Doing__ (3)\n## [[Done]] ✅", ["open", "doing", "done"]),
        ("## Offen (später)\n## In Arbeit: heute\n## Erledigt – Mai", ["open", "doing", "done"]),
        ("## Not done\n## Done with errors\n## Ready for review", ["", "", ""]),
        ("## Done\n### New: May\n## Ideas", ["done", "done", ""]),
        ("# Archive: the move\n## Ideas\n## Later", ["", "", ""]),
        ("## Todo\n- one\nDone: it works\n---", ["open"]),
        ("## Ideas\n- one\n\n**Completato**\n- two", [""]),
        ("## Ideas\n## Arquivo", ["", ""]),
    ],
)
def test_roles_are_read_through_decoration(text, expected):
    assert [lane.role for lane in Board(text + "\n").lanes] == expected


def test_a_lane_without_a_subtitle_is_preferred(tmp_path):
    who = start(tmp_path, CARD, "## Doing (blocked)", "## 🚧 Doing", "## Done — shipped")
    assert claim.claim(who, "c1")["lane"] == "🚧 Doing"
    assert done.done(writer(tmp_path), "c1")["lane"] == "Done — shipped"


@pytest.mark.parametrize(
    ("complete", "archive"),
    [
        ("Completado", "Archivado"),
        ("Completato", "Archivio"),
        ("Concluído", "Arquivo"),
        ("Dovršeno", "Arhiviraj"),
        ("Выполнено", "Архивировать"),
        ("完了", "アーカイブ"),
        ("완료됨", "보관됨"),
        ("完成", "归档"),
        ("完成", "封存"),
    ],
)
def test_the_plugins_markers_count_in_its_languages(tmp_path, complete, archive):
    lanes = CARD, f"## Shipped\n\n**{complete}**", "***", f"## {archive}\n\n- [ ] Dropped ^c2"
    who = start(tmp_path, *lanes)
    with pytest.raises(Refused, match="is done"):
        claim.claim(who, "c2")
    assert done.done(who, "c1")["lane"] == "Shipped"
    assert f"**{complete}**\n- [x] Swap" in (tmp_path / "board.md").read_text(encoding="utf-8")


def test_move_finds_a_decorated_lane_but_does_not_guess(tmp_path):
    lanes = "## C++", "## 🎵 C#", "## Waiting: Ada", "## Waiting: Ben", "## 3. **Review** (2)"
    start(tmp_path, CARD, *lanes)
    assert move.move(writer(tmp_path), "c1", "c#")["lane"] == "🎵 C#"
    assert move.move(writer(tmp_path), "c1", "review")["lane"] == "3. **Review**"
    with pytest.raises(Refused, match="several"):
        move.move(writer(tmp_path), "c1", "Waiting")
    with pytest.raises(Refused, match="no lane"):
        move.move(writer(tmp_path), "c1", "C")


def test_move_tells_years_in_brackets_apart(tmp_path):
    move.move(start(tmp_path, CARD, "## Plan (2025)", "## Plan (2026)"), "c1", "Plan (2026)")
    (card,) = Board((tmp_path / "board.md").read_text(encoding="utf-8")).cards
    assert card.lane.limit == 2026


def test_non_breaking_spaces_hide_no_lane_or_card():
    (card,) = Board("## To Do\n- [x] Swap the disk ^c1\n".replace(" ", "\xa0")).cards
    assert (card.lane.role, card.id, card.title) == ("open", "c1", "Swap the disk")
    assert card.is_done
