"""What the editor hides, the hook leaves out."""

import json
import time

import pytest

from radar_hooks.faces.cli.find.index import summary
from radar_hooks.index import recall, store
from radar_hooks.index.build import sample
from radar_hooks.index.meaning import client
from radar_hooks.index.meaning.meaning import Meaning
from radar_hooks.knowledge.catalog import index
from radar_hooks.setup.doctor.vault import check_vault
from radar_hooks.vault.context import Context
from radar_hooks.vault.files import excluded

APP = ".obsidian/app.json"
PROMPT = "through which port does the relay forward mail?"
CURRENT = {"relay.md": "The relay forwards mail through port 2525.\n"}
OLD = "The relay forwards mail through port 465.\n"


def filters(*entries):
    return {APP: json.dumps({"userIgnoreFilters": entries})}


@pytest.mark.parametrize(
    ("entry", "path", "expected"),
    [
        ("Retired/", "retired/a/b.md", True),
        ("Retired/", "work/Retired/b.md", False),
        ("Retired/", "Retired plans.md", False),
        ("Retired", "Retired plans.md", True),
        ("C++ (old)/", "C++ (old)/a.md", True),
        ("*.md", "a.md", False),
        ("Entwürfe/", "Entwu\u0308rfe/a.md", True),
        (r"/\.draft\.md$/", "a/B.DRAFT.md", True),
        (r"/(?<year>\d{4})\/(?<!x)old/", "log/2020/old.md", True),
        ("/", "a.md", False),
        ("x/", "app/node_modules/left-pad/README.md", True),
        ("x/", "logseq/bak/pages/a.md", True),
        ("x/", "graph/logseq/version-files/local/a.md", True),
        ("x/", "bak/about node_modules/a.md", False),
    ],
)
def test_filters_match_as_in_obsidian(entry, path, expected):
    assert excluded.rule({APP: [entry]})(path) == expected


@pytest.mark.parametrize(
    "setting",
    [
        filters("Old/"),
        {APP: "\ufeff" + filters(" old/ ", "")[APP]},
        {".obsidian/templates.json": '{"folder": "/Old"}'},
        {".obsidian/plugins/templater-obsidian/data.json": '{"templates_folder": "Old"}'},
    ],
)
def test_the_hook_follows_the_editor_and_search_finds_all(searcher, setting):
    searcher.add({**CURRENT, "Old/relay.md": OLD, "Older/relay.md": OLD})
    assert "Old/" in searcher.ask(PROMPT)
    searcher.add(setting)
    shown = searcher.ask(PROMPT)
    assert "2525" in shown
    assert "Older/" in shown
    assert "Old/" not in shown
    assert "Old/relay.md" in searcher.search("relay")
    assert "1 excluded note," in summary(index.refresh(searcher.vault), "")[-1]
    searcher.add(dict.fromkeys(setting, '{"folder": "/", "userIgnoreFilters": null}'))
    assert "Old/" in searcher.ask(PROMPT)


def test_a_setting_brings_them_back(searcher):
    searcher.add({"Old/relay.md": OLD, **filters("Old/")})
    assert searcher.ask(PROMPT) == ""
    searcher.add({".radar/vault.toml": "format = 1\nrecall_excluded = true\n"})
    assert "465" in searcher.ask(PROMPT)
    assert index.refresh(searcher.vault)["excluded"] == 0


@pytest.mark.parametrize("broken", ["", '{"userIgnoreF', "[]", '{"userIgnoreFilters": "x"}'])
def test_a_broken_setting_is_named_and_the_last_one_holds(searcher, broken):
    searcher.add({"Old/relay.md": OLD, **filters("Old/")})
    searcher.add({APP: broken})
    (problem,) = index.refresh(searcher.vault, rebuild=True)["editor_problems"]
    assert APP in problem
    failed = [check for check in check_vault(Context.of(searcher.vault.root)) if not check["ok"]]
    assert [check["detail"] for check in failed] == [problem]
    assert searcher.ask(PROMPT) == ""


def test_a_bad_regex_is_named_and_the_others_hold(searcher):
    searcher.add({"Old/relay.md": OLD, **filters("/(/", "Old/")})
    report = index.refresh(searcher.vault)
    assert report["excluded"] == 1
    assert "/(/" in report["editor_problems"][0]


def test_a_note_that_was_just_written_is_left_out(searcher):
    searcher.add({"Old/other.md": "Text.\n", **filters("Old/")})
    (searcher.folder / "Old/relay.md").write_text(OLD)
    index.refresh(searcher.vault, only=["Old/relay.md"])
    assert searcher.search("relay") == ["Old/relay.md"]
    assert searcher.ask(PROMPT) == ""


def test_backups_do_not_make_an_identifier_common(searcher):
    text = "We raised MAX_POOL_SIZE to forty.\n"
    searcher.add({"pool.md": text, **{f"logseq/bak/{n}.md": text for n in range(30)}})
    shown = searcher.ask("please add a comment that explains MAX_POOL_SIZE to the sample file")
    assert "pool.md" in shown
    assert "bak" not in shown


def test_the_probe_draws_no_excluded_note(searcher):
    searcher.add({f"node_modules/{n}/README.md": f"Package p{n} pads text.\n" for n in range(300)})
    assert "line" in sample.draw(Context.of(searcher.vault.root))
    searcher.add(filters("/./"))
    assert sample.draw(Context.of(searcher.vault.root)) == {}


def test_meaning_looks_past_excluded_notes(searcher, monkeypatch):
    copies = {f"Old/{n}.md": f"{OLD} Copy {n}.\n" for n in range(30)}
    searcher.add({**CURRENT, **copies, **filters("Old/")})
    opened = store.Index(searcher.vault.root)
    closest_first = []
    for path in [*copies, *CURRENT]:
        closest_first += opened.numbers(store.TEXT_HASH, opened.find(opened.term("path", path), 1))

    class Question:
        problem = ""

        def answer(self, hashes, closest, seconds):
            rows = [[one, 0.9, 0] for one in closest_first[:closest]]
            return {"sections": rows + [[one, 0.0, 0] for one in hashes], "mean": 0.0}

    monkeypatch.setattr(client, "Question", lambda *arguments, **options: Question())
    asked = "outgoing smtp gateway"
    meaning = Meaning("model", searcher.vault.root, asked, time.time() + 60)
    found = recall.Recall(searcher.vault, opened, asked, "eager", meaning=meaning).hits
    assert [hit["path"] for hit in found] == ["relay.md"]


DRAWING = """---
excalidraw-plugin: parsed
---
==⚠  Switch to EXCALIDRAW VIEW in the MORE OPTIONS menu of this document. ⚠==
## Drawing
The wombat drew this. %% platypus %%

{before}
## Text Elements
Quokka gateway ^GFw0coly

## Embedded Files
abc123def456: [[Pasted numbat.png]]

{between}
## Drawing
```json
{{"type": "rectangle", "strokeColor": "transparent"}}
```
%%
"""


@pytest.mark.parametrize(
    ("before", "between"), [("# Excalidraw Data", "%%"), ("%%\n# Excalidraw Data", ""), ("", "")]
)
def test_only_the_text_of_a_drawing_is_found(searcher, before, between):
    searcher.add({"plan.md": DRAWING.format(before=before, between=between)})
    (hit,) = searcher.hits("quokka")
    assert (hit["title"], hit["snippet"]) == ("plan", "Drawing › Quokka gateway")
    assert "Quokka" in (searcher.folder / "plan.md").read_text().split("\n")[hit["line"] - 1]
    assert searcher.search("wombat") == ["plan.md"]
    for data in ("rectangle", "GFw0coly", "numbat", "platypus", "parsed", "switch", "data"):
        assert "plan.md" not in searcher.search(data)
