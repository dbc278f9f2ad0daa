import pytest
from support.machine import write_notes

from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.sources import parse, pin
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names import links, lookup, names

LONG = "Steps for rotating the certificates of the internal load balancer in"
PAIRS = [
    ("C++ style guide", "C# style guide"),
    ("C++", "C"),
    (".NET", "NET"),
    (f"{LONG} production", f"{LONG} staging"),
    ("Docker 备份", "Docker 网络"),
    ("备份" * 60, "网络" * 60),
    ("Release ✅", "Release ❌"),
    ("Maße", "Masse"),
    ("Résumé", "Resume"),
    ("The ? operator", "The ! operator"),
    ("Issue #12", "Issue 12"),
]


@pytest.fixture
def vault_with(tmp_path):
    def make(*titles, files=None):
        notes = {
            names.file_name(title, f"abc12{number}"): f'---\ntitle: "{title}"\n---\n## Rules\nx\n'
            for number, title in enumerate(titles)
        }
        notes[".radar/vault.toml"] = "format = 1\n"
        root = str(write_notes(tmp_path / "vault", notes | (files or {})))
        return marker.reach(root)

    return make


def cited(vault, reference):
    (source,) = pin.pin(vault, pin.prepare(Context.of("").but(folder=""), [reference]), [])
    return parse.in_vault(source["resource"])


@pytest.mark.parametrize(("title", "other"), PAIRS)
def test_a_title_that_no_note_has_gets_the_candidates(vault_with, title, other):
    vault = vault_with(title)
    for find in (lookup.resolve, cited):
        with pytest.raises(Refused, match=r"abc120|no valid path"):
            find(vault, other)


@pytest.mark.parametrize("pair", PAIRS)
def test_titles_with_one_slug_reach_their_own_notes(vault_with, pair):
    vault = vault_with(*pair)
    for number, title in enumerate(pair):
        path = names.file_name(title, f"abc12{number}")
        assert lookup.resolve(vault, title) == path
        assert cited(vault, title) == (f"/{path}", "")
        assert cited(vault, f"{title}#Rules") == (f"/{path}", "Rules")


@pytest.mark.parametrize(
    "typed", ["größe  der platte", "Groesse: der Platte", "groesse-der-platte"]
)
def test_a_title_may_be_spelled_otherwise(vault_with, typed):
    assert lookup.resolve(vault_with("Größe: der Platte"), typed).startswith("groesse-der-platte-")


def test_a_title_is_found_in_a_file_of_another_name_unless_two_have_it(vault_with):
    vault = vault_with(files={"a.md": "# Beds\n", "b.md": "# Log\nBeds\n", "c.md": "# Log\n"})
    assert lookup.resolve(vault, "beds") == "a.md"
    with pytest.raises(Refused, match=r"b\.md, c\.md"):
        lookup.resolve(vault, "Log")


@pytest.mark.parametrize(
    "link", ["[[a b|c]]", "![[a b#H]]", "[[a b#^x|c]]", "[c](d/a%20b.md#H)", "[c](<a b.md> 't')"]
)
def test_a_link_names_its_note(vault_with, link):
    assert lookup.resolve(vault_with(files={"d/a b.md": "x"}), link) == "d/a b.md"


def test_a_citation_finds_odd_names_decorated_headings_and_blocks(vault_with):
    vault = vault_with(files={"[old] C# a.md": "## 📝 Notes\n\nx ^b1\n"})
    for heading in ("Notes", "^b1"):
        assert cited(vault, f"[old] C# a#{heading}") == ("/[old] C# a.md", heading)
    with pytest.raises(Refused):
        cited(vault, "[old] C# a#^b2")


def test_targets_keep_dotted_names_and_leave_out_attachments_and_addresses():
    note = Note("n.md", b"[[Node.js]] ![[a.png]] [b](https://x.org) [c][d]\n\n[d]: e.md\n")
    assert list(links.targets(note)) == [(1, "Node.js"), (3, "./e.md")]


@pytest.mark.parametrize(
    ("path", "other"),
    [
        ("Maße.md", "Masse"),
        ("Masse.md", "Maße.md"),
        ("haus/Maße.md", "masse"),
        ("Maße/Tür.md", "Masse/Tür"),
        ("Maße-alt.md", "masse-alt"),
    ],
)
def test_a_file_is_not_reached_by_another_word_that_folds_alike(vault_with, path, other):
    vault = vault_with(files={path: "x\n"})
    with pytest.raises(Refused, match=f"closest: {path}"):
        lookup.resolve(vault, other)
    for typed in (path.lower(), path.upper(), path.removesuffix(".md").upper()):
        assert lookup.resolve(vault, typed) == path
