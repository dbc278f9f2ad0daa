"""What sync tools, git and crashes do to a vault never reads as "nothing", and never shows more."""

import os
import plistlib
import shutil

import pytest
from support.claims import writer
from support.machine import snapshot, write_notes

from radar_hooks.core.errors import BadConfig, Unreachable
from radar_hooks.core.store import kinds, local, migrations
from radar_hooks.core.store.kind import CACHE
from radar_hooks.handover.board import overview
from radar_hooks.handover.board.add import add
from radar_hooks.knowledge.upkeep import note_checks
from radar_hooks.operations.upkeep import janitor
from radar_hooks.setup.doctor import vault as vault_checks
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.files import listing
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.traces import conflict_names, placeholders

SETTINGS = '# Ours\nformat = 1\nlanguage = "de"\nignore = [\n  "private/",\n]\n'
NOTES = {
    "nas.md": "# NAS\n\nMounted by NFS.\n",
    "dev/api.md": "# API\n",
    "private/pay.md": "# Pay\n",
}
COPY = ".radar/vault.sync-conflict-20260818-173636-D4LGQYW.toml"


@pytest.fixture
def root(tmp_path):
    folder = write_notes(tmp_path / "notes", {**NOTES, marker.MARKER: SETTINGS})
    marker.remember_landmarks(str(folder), visible(folder))
    return folder


def visible(root):
    return sorted(listing.scan(marker.reach(str(root))).notes)


def failing(root):
    checks = vault_checks.check_vault(Context.of(root))
    return {
        check["name"]: check["detail"]
        for check in checks
        if not check["ok"] and check["name"] != "index"
    }


def evict(path, kind=None):
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    about = {"NSURLFileResourceTypeKey": f"NSURLFileResourceType{kind}"} if kind else {}
    path.with_name(f".{path.name}.icloud").write_bytes(
        plistlib.dumps(about, fmt=plistlib.FMT_BINARY)
    )


def merged(ours, theirs, base=""):
    return f"format = 1\n<<<<<<< HEAD\n{ours}\n{base}=======\n{theirs}\n>>>>>>> origin/main\n"


DAMAGE = {
    "gone": lambda root: shutil.rmtree(root / ".radar"),
    "empty": lambda root: (root / marker.MARKER).write_text(""),
    "zeros": lambda root: (root / marker.MARKER).write_bytes(bytes(len(SETTINGS))),
    "evicted": lambda root: evict(root / marker.MARKER),
    "folder evicted": lambda root: evict(root / ".radar"),
    "renamed": lambda root: (root / marker.MARKER).rename(root / COPY),
    "lost a conflict": lambda root: write_notes(
        root, {COPY: SETTINGS, marker.MARKER: 'language = "de"\nignore = []'}
    ),
    "merge": lambda root: write_notes(
        root, {marker.MARKER: merged("ignore = []", 'ignore = ["!private/"]')}
    ),
    "diff3": lambda root: write_notes(
        root, {marker.MARKER: merged("", "ignore = [", "||||||| base\nx\n")}
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_the_last_known_settings_hold_and_doctor_says_so(root, damage):
    assert not failing(root)
    DAMAGE[damage](root)
    for _ in range(2):  # the second reading is not parsed again
        assert visible(root) == ["dev/api.md", "nas.md"]
        assert marker.reach(str(root)).settings["language"] == "de"
    assert "last known settings hold" in failing(root)["settings"]
    assert marker.last_whole(str(root)) == SETTINGS.encode()
    shutil.rmtree(root / ".radar", ignore_errors=True)
    write_notes(root, {marker.MARKER: "format = 1\nignore = []\n"})
    assert "private/pay.md" in visible(root)
    assert not failing(root)


def test_a_marker_cut_at_any_byte_hides_what_it_hid(root):
    for size in reversed(range(len(SETTINGS) - 1)):
        (root / marker.MARKER).write_text(SETTINGS[:size])
        vault = marker.reach(str(root))
        assert vault.settings["ignore"] == ["private/"], size
        assert vault.damage, size


def test_a_setting_removed_from_the_middle_is_gone_and_a_typing_error_is_named(root):
    (root / marker.MARKER).write_text(SETTINGS.replace('language = "de"\n', ""))
    vault = marker.reach(str(root))
    assert (vault.settings["language"], vault.damage) == ("en", "")
    (root / marker.MARKER).write_text("ignore = private\n")
    with pytest.raises(BadConfig, match="line 1"):
        marker.reach(str(root))


def test_a_machine_that_never_saw_the_marker_whole_shows_no_more(tmp_path):
    both = merged('ignore = ["private/"]', 'ignore = ["dev/"]')
    assert visible(write_notes(tmp_path / "merged", {**NOTES, marker.MARKER: both})) == ["nas.md"]
    evicted = write_notes(tmp_path / "evicted", {**NOTES, marker.MARKER: SETTINGS})
    evict(evicted / marker.MARKER)
    with pytest.raises(Unreachable, match="iCloud"):
        visible(evicted)
    assert marker.is_awaited(str(evicted))


def test_settings_cached_by_the_first_release_hold_too(tmp_path):
    root = write_notes(tmp_path, NOTES)
    marker.remember_landmarks(str(root), ["nas.md"])
    cache = f"{CACHE.folder()}/settings-{local.key(str(root / marker.MARKER))}.json"
    local.write_json(cache, {"source": SETTINGS.encode().hex(), "values": {"ignore": ["private/"]}})
    local.remove(kinds.MIGRATED.path())
    migrations.migrate_machine()
    assert visible(root) == ["dev/api.md", "nas.md"]


def test_known_settings_do_not_make_an_empty_mount_point_a_vault(root):
    shutil.rmtree(root)
    root.mkdir()
    with pytest.raises(Unreachable):
        marker.reach(str(root))


def test_placeholders_are_unknown_rather_than_deleted(root):
    write_notes(
        root,
        {
            "pic.png": "x",
            "example.org/a.md": "x",
            "Makefile": "x",
            ".kept.md.icloud": "",
            "kept.md": "x",
        },
    )
    for name in ("nas.md", "dev", "private", "pic.png"):
        evict(root / name)
    evict(root / "example.org", "Directory")
    evict(root / "Makefile", "Regular")
    vault = marker.reach(str(root))
    found = listing.scan(vault)
    assert found.skipped == dict.fromkeys(["nas.md", "dev/", "example.org/"], placeholders.REASON)
    assert found.missing(["nas.md", "dev/api.md", "kept.md", "developer.md"]) == ["developer.md"]
    assert listing.look(vault, ["dev/api.md", "never.md"]).unreadable == ["dev/api.md"]
    assert "nas.md" in failing(root)["downloads"]


@pytest.mark.parametrize("evicted", ["plans/board.md", "plans"])
def test_an_evicted_board_is_neither_empty_nor_started_again(root, evicted):
    (root / marker.MARKER).write_text(SETTINGS + 'board = "plans/board.md"\n')
    add(writer(root), "One", "found", "done")
    evict(root / evicted)
    with pytest.raises(Unreachable, match="iCloud"):
        overview.cards(Context.of(root))
    with pytest.raises(Exception, match="iCloud"):
        add(writer(root), "Two", "found", "done")
    assert not os.path.exists(root / evicted)


@pytest.mark.parametrize(
    "name",
    [
        "my_nas.sync-conflict-20260818-173636-D4LGQYW.md",
        "my_nas (Ann's conflicted copy 2026-04-15).md",
        "my_nas (In Konflikt stehende Kopie von Ann 2026-04-15).md",
        "my_nas_conflict-20180410-093612.md",
        "my_nas (SFConflict ann@example.org 2026-11-21-14-24-40).md",
        "my_nas (SFConflict 2026-11-21-14-24-40).md",
        "my_nas_DESKTOP-1_Oct-7-104233-2026_Conflict_2.md",
        "my_nas_ann_mac.local_Mär-03-0901-2026_CaseConflict.md",
        "My_NAS (Case Conflict).md",
        "My_NAS (case conflict 1).md",
        "my_nas (Unicode Encoding Conflict).md",
    ],
)
def test_conflict_copies_are_known_with_their_originals(name):
    assert conflict_names.is_conflict_copy(name)
    assert conflict_names.is_copy_of(name, "my_nas.md")
    assert not conflict_names.is_copy_of(name, "my_na.md")


@pytest.mark.parametrize(
    "name", ["merge_conflict.md", "Git (Conflict resolution).md", "Law (case conflicts).md"]
)
def test_a_note_about_conflicts_is_no_copy(name):
    assert not conflict_names.is_conflict_copy(name)


def test_text_that_stands_only_in_a_conflict_copy_is_reported(root):
    same, more = "nas (SFConflict 2026-11-21-14-24-40).md", "NAS (Case Conflict).md"
    write_notes(
        root,
        {same: NOTES["nas.md"].replace("\n", "\r\n"), "private (Case Conflict)/pay.md": "# Pay\n"},
    )
    assert not failing(root)
    assert visible(root) == ["dev/api.md", "nas.md"]
    write_notes(
        root,
        {
            more: NOTES["nas.md"] + "Port 2049, password: Xk9mP2qL77\n",
            "old (Case Conflict).md": "Alone",
        },
    )
    before = snapshot(root)
    rows = janitor.run(writer(root), dry_run=True)["conflict_copies"]
    assert [row.partition(":")[0] for row in rows] == [more, "old (Case Conflict).md", same]
    for said in (rows[0], failing(root)["conflict copies"]):
        assert "1 line" in said
        assert 'line 4: "Port 2049, password: [secret]"' in said
    assert "original is gone" in rows[1]
    assert "nothing that nas.md lacks" in rows[2]
    assert snapshot(root) == before


def test_secrets_of_several_kinds_are_found_on_their_own_lines():
    text = "password: Xk9mP2qL77\n\nAKIA" + "A1B2" * 4 + "\npassword: Xk9mP2qL78\n"
    assert note_checks.check_note(Note("a.md", text.encode()))["secrets"] == [
        (1, "password"),
        (3, "AWS key"),
        (4, "password"),
    ]


def test_neither_side_of_an_unresolved_merge_passes_as_fact(machine, vault):
    marks = "<<<<<<< HEAD\n- Use Postgres\n=======\n- Use MySQL\n>>>>>>> other\n"
    (vault / "shop.md").write_text(f"---\ntype: project\n---\n# Shop\n\n## Decisions\n\n{marks}")
    (vault / "git.md").write_text(f"# What a conflict looks like\n\n```\n{marks}```\n")
    flags = {hit["path"]: hit["flags"] for hit in machine.json("search", "MySQL")["hits"]}
    assert flags == {"shop.md": ["conflicted"], "git.md": []}
    resumed = machine.run("resume").stdout
    assert "Decision [inferred]" in resumed
    assert "[confirmed]" not in resumed
    assert machine.failed_checks() == "merges: there are merge marks in shop.md"
