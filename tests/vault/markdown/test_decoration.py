import pytest

from radar_hooks.vault.markdown import decoration

DECORATED = [
    "📝 Notes",
    "Notes 👩🏽‍💻",
    "ℹ️Notes",
    ":memo: Notes",
    "**Notes**",
    "**Notes:**",
    "==_Notes_==",
    "📝**Notes**",
    "`Notes`",
    "NOTES:",
    "1. Notes",
    "2.3 Notes",
    "IV. Notes",
    "01_Notes",
    "1️⃣ Notes",
    "**2\\. 📝 Notes**",
    "[[Notes]]",
    "[[log/2026|Notes]]",
    "[Notes](a_(b).md)",
    '<span style="color: red">Notes</span>',
    "Notes — today",
    "Notes - today",
    "Notes: today",
    "Notes (3)",
    "Notes<br>today",
    "Notes #daily",
    "Notes ^a1",
    "Notes %% mine %%",
    "No\u00adtes\u200b",
]


@pytest.mark.parametrize("name", DECORATED)
def test_a_name_is_found_through_its_decoration(name):
    assert decoration.best("notes", ["Other", name]) == [1]


@pytest.mark.parametrize(
    ("wanted", "name"),
    [
        ("C++", "C#"),
        ("C", "C++"),
        ("C", "C#"),
        ("A", "A*"),
        ("NET", ".NET"),
        ("List", "List<T>"),
        ("Done", "Not done"),
        ("2025", "2026"),
        ("Goals", "2026 Goals"),
        ("2025 Goals", "2026 Goals"),
        ("Goals (2025)", "Goals (2026)"),
        ("2026", "2026-05-01"),
        ("10", "10:30"),
        ("1.1", "1.2"),
        ("1. Try", "2. Try"),
        ("Call: Ada", "Call: Ben"),
        ("Call: Ada", "Call"),
        ("Follow", "Follow-up"),
        ("✅ Tests", "❌ Tests"),
        ("🔥", "🧊"),
        ("काम", "कम"),
        ("", "🔥"),
    ],
)
def test_what_differs_in_meaning_does_not_match(wanted, name):
    assert not decoration.matches(wanted, name)


def test_the_closest_names_win():
    names = ["Notes: old", "1. Notes", "📝 Notes", "notes", "Notes"]
    assert decoration.best("Notes", names) == [3, 4]
    assert decoration.best("Notes", names[:3]) == [2]
    assert decoration.best("Notes", names[:2]) == [1]
    assert decoration.best("📝 Notes", names) == [2]
    assert decoration.best("🔥", ["**🔥**"]) == [0]
