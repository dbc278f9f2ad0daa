import pytest

from radar_hooks.index.language import genres
from radar_hooks.index.language.genres import LESSON, OTHER, RECORD
from radar_hooks.vault.markdown.note import Note

TEXT = "The export runs at night.\n"


@pytest.mark.parametrize(
    "path, text, genre",
    [
        ("learnings/pr-review-summary.md", TEXT, LESSON),
        ("Team-Regeln/export.md", TEXT, LESSON),
        ("phases/01-02-SUMMARY.md", TEXT, RECORD),
        ("rules/README.md", TEXT, RECORD),
        ("Berichte/März.md", TEXT, RECORD),
        ("report-export-fails.md", TEXT, OTHER),
        ("done/a.md", "---\ntype: Lesson\n---\n" + TEXT, LESSON),
        ("a.md", "---\ntags: [stolperfalle]\n---\n" + TEXT, LESSON),
        ("a.md", "---\nstatus: erledigt\n---\n" + TEXT, RECORD),
        ("a.md", "# Wochenbericht: Export\n\n" + TEXT, RECORD),
        ("a.md", "# Export\n\n## Ursache\n\n" + TEXT, LESSON),
        ("a.md", "# Export\n\n## Files changed\n\n" + TEXT, RECORD),
        ("a.md", "Never run the export by day.\n", LESSON),
        ("a.md", "---\ntype: [\n" + TEXT, OTHER),
        ("a.md", "", OTHER),
    ],
)
def test_a_note_is_judged_by_path_header_and_text(path, text, genre):
    assert genres.of(Note(path, text.encode())) == genre
