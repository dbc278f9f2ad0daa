import pytest

from radar_hooks.vault.markdown import dates


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        (
            "2026-05-14",
            "14.05.2026|14.5.26|14. Mai 2026|May 14th, 2026|"
            "2026/05/14|14/05/2026|5/14/2026|20260514",
        ),
        (
            "2026-05-14",
            "2026-05-14T09:00:00Z|[[2026-05-14]]|Thursday, May 14th 2026, 2:42 am|14-May-2026",
        ),
        ("2026-05", "Mai 2026|may 2026|2026-05|05/2026|05.2026"),
        (None, "01/02/2026|2026-02-30|soon|{{date}}|2026"),
    ],
)
def test_dates_as_people_write_them(expected, spellings):
    assert {dates.parse(text) for text in spellings.split("|")} == {expected}
