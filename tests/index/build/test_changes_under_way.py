"""The vault changes while it is being indexed, or before the index has heard of it."""

import pytest

from radar_hooks.core.errors import Unreachable
from radar_hooks.index.build import indexer
from radar_hooks.vault.files import listing
from radar_hooks.vault.files.walk import Walk
from radar_hooks.vault.markdown import marks, notices

NOTES = {
    "infra/nas.md": "# NAS\n\nThe wombat share is mounted with nfsvers=4.2 on the media server.\n",
    "printer.md": "# Printer\n\nIt needs the brlaser driver.\n",
}
QUESTION = "how is the wombat share mounted on the media server?"


def unmount(folder):
    """A drive that goes away leaves its empty mount point behind."""
    folder.rename(folder.with_name("away"))
    folder.mkdir()


def test_a_drive_that_leaves_during_a_listing_is_no_empty_vault(searcher, monkeypatch):
    searcher.add(NOTES)
    walk = Walk.run

    def leave_and_walk(self, on_found):
        unmount(searcher.folder)
        return walk(self, on_found)

    monkeypatch.setattr(Walk, "run", leave_and_walk)
    with pytest.raises(Unreachable):
        listing.scan(searcher.vault)


def test_a_drive_that_leaves_during_a_refresh_deletes_nothing_from_the_index(searcher):
    searcher.add(NOTES)
    unmount(searcher.folder)  # the vault was reached, and is gone when its notes are looked at
    with pytest.raises(Unreachable):
        indexer.refresh(searcher.vault, only=list(NOTES))
    assert set(NOTES) <= set(indexer.catalogue(searcher.vault.root))


@pytest.mark.parametrize("kind", [marks.CORRECTED, marks.SUPERSEDED])
def test_a_note_that_was_just_corrected_is_not_shown_without_its_notice(searcher, kind):
    searcher.add(NOTES)
    note = searcher.folder / "infra/nas.md"
    note.write_text("A harmless edit.\n\n" + NOTES["infra/nas.md"])
    assert "nfsvers=4.2" in searcher.ask(QUESTION)

    notice = notices.compose(
        kind, "It is SMB now.", language="en", byline="someone", id="a1", link="", measured=""
    )
    note.write_text(f"{notice}\n\n{NOTES['infra/nas.md']}")
    assert searcher.ask(QUESTION) == ""
