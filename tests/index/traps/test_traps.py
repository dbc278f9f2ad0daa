"""A failed command finds the note that quotes its error."""

import random
import subprocess
import sys

import pytest
from support.machine import write_notes

from radar_hooks.core.errors import BadIndex
from radar_hooks.index import store
from radar_hooks.index.traps import traps, wording
from radar_hooks.vault import marker

ERROR = "2031-04-05T10:11:12Z error: upload of /srv/b/77.tar to depot refused: quota ledger locked"
QUOTE = "2029-01-02T03:04:05Z error: upload of C:\\a\\9.zip to depot refused: quota ledger locked"
FIX = "Run `depot unlock` first."
NOTE = f"# Depot\n\n```\n{QUOTE}\n```\n\n{FIX}\n"


def find(searcher, output=ERROR, command="make ship"):
    root = searcher.vault.root
    return traps.find(marker.reach(root), store.Index(root), command, output)


def paths(searcher, *failure):
    return [hit["path"] for hit in find(searcher, *failure)]


@pytest.mark.parametrize(
    "note",
    [
        NOTE,
        f"# Depot\n\n    {QUOTE}\n\n{FIX}\n",
        f"# Depot\n\nShipping ends in `{QUOTE}`. {FIX}\n",
        f"# Depot\n\nGestern kam beim Ausliefern wieder „{QUOTE}“.\nLösung: {FIX}\n",
        f"# {QUOTE}\n\n{FIX}\n",
    ],
)
def test_the_fix_comes_though_paths_and_times_differ(searcher, note):
    searcher.add({"depot.md": note})
    (hit,) = find(searcher)
    assert hit["path"] == "depot.md"
    assert "depot unlock" in hit["snippet"]


def test_the_text_below_stands_in_where_no_error_was_recognised(searcher):
    warning = "[warn] Glyph atlas outgrew its texture budget, mipmaps dropped"
    searcher.add({"atlas.md": f"# Atlas\n\n    {warning}\n\nHalve the font list.\n"})
    (hit,) = find(searcher, warning)
    assert (hit["line"], hit["snippet"]) == (5, "Halve the font list.")


@pytest.mark.parametrize("layout", ["{error}\n{log}", "{log}\n\x1b[1;31m{error}\x1b[0m\r\n"])
def test_an_error_at_either_end_of_a_huge_log(searcher, layout):
    searcher.add({"depot.md": NOTE})
    letters = random.Random(1)
    log = "".join(f"compiling {''.join(letters.choices('ghijkl', k=9))}\n" for _ in range(9000))
    output = layout.format(error=ERROR, log=log)
    assert len(wording.lines_of(output)) <= 120
    assert paths(searcher, output) == ["depot.md"]


@pytest.mark.parametrize(
    ("quoted", "printed"),
    [
        ("KeyError: no entry for 'tessellate' in shader_cache", "KeyError: no entry for 'user'"),
        ("bundler: postinstall hook failed with exit code 1",) * 2,
        ("make ship depot",) * 2,
    ],
)
def test_stock_phrases_and_echoes_bring_nothing(searcher, quoted, printed):
    searcher.add({"other.md": f"# Other\n\n```\n{quoted}\n```\n\n{FIX}\n"})
    assert not paths(searcher, printed)


def test_the_rules_of_recall_hold(searcher):
    secret = "ghp_" + "a1B2" * 9
    searcher.add(
        {
            ".radar/vault.toml": 'format = 1\nignore = ["private"]\n',
            ".radar/muted.txt": "a-muted.md\n",
            ".obsidian/app.json": '{"userIgnoreFilters": ["Retired/"]}',
            "a-muted.md": NOTE,
            "private/depot.md": NOTE,
            "Retired/depot.md": NOTE,
            "comment.md": f"Tomatoes.\n\n%%\n{NOTE}%%\n",
            "shown.md": NOTE.replace("first", f"with {secret}"),
        }
    )
    (hit,) = find(searcher)
    assert hit["path"] == "shown.md"
    assert "depot unlock" in hit["snippet"]
    assert secret not in hit["snippet"]


def test_a_newly_ignored_note_stays_out(searcher):
    searcher.add({"private/depot.md": NOTE})
    write_notes(searcher.folder, {".radar/vault.toml": 'format = 1\nignore = ["private"]\n'})
    with pytest.raises(BadIndex):
        find(searcher)


def test_a_superseded_note_is_flagged_and_follows_its_successor(searcher):
    old = f"---\nsuperseded_by: new.md\n---\n{NOTE}"
    searcher.add({"old.md": old, "new.md": "# Shipping\n\nAsk for a larger share.\n"})
    successor, flagged = find(searcher)
    assert (successor["path"], flagged["path"]) == ("new.md", "old.md")
    assert "superseded" in flagged["flags"]


def test_any_output_is_taken(searcher):
    searcher.add({"depot.md": NOTE})
    pieces = [*'\n\r\0 ./\\`"-_²ä中', "\x1b[", "code", "error", "1", "depot refused", "\ud800"]
    chance = random.Random(2)
    for _ in range(300):
        noise = "".join(chance.choices(pieces, k=chance.randrange(25)))
        assert paths(searcher, f"{noise}\n\n{ERROR}", noise) == ["depot.md"]


def test_no_slow_module_is_imported():
    code = (
        "import sys; before = set(sys.modules); import radar_hooks.index.traps.traps;"
        "print(*{'re', 'json', 'typing'} & set(sys.modules) - before)"
    )
    assert not subprocess.check_output([sys.executable, "-c", code]).strip()
