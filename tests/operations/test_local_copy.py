"""A machine without a mount, against a service on loopback that can also misbehave."""

import base64
import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from support.machine import write_notes
from support.tools import in_process

from radar_hooks import __version__
from radar_hooks.core.errors import BadConfig, Refused, Unreachable
from radar_hooks.core.store import copy_status, kinds, local
from radar_hooks.operations.delivery import fetching
from radar_hooks.operations.local_copy import folder, manifest, offer
from radar_hooks.vault import identity
from radar_hooks.vault.context import Context
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import write


class Mock(HTTPServer):
    """It answers from a real vault, until a test replaces `answer`."""

    def __init__(self, vault):
        super().__init__(("127.0.0.1", 0), Handler)
        self.vault = vault
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.copy = Path(kinds.COPY.path(identity.give_id(Context.of(vault))))
        self.asked = []
        self.sent = b""

    def answer(self, route, body):
        context = Context.of(self.vault)
        if route == "/copy/changes":
            self.offer = offer.take_stock(context, body["vault_id"])
            return offer.changes(self.offer, body["digests"], body["start"])
        return offer.read(context, body["vault_id"], body["paths"], self.offer)

    def update(self):
        self.asked.clear()
        return fetching.update(self.url, str(self.copy))

    def invent(self, files):
        """Offer these besides, whatever their names are."""
        self.update()
        files = {**contents(self.copy), **files}

        def answer(route, body):
            if route == "/copy/changes":
                hashes = {path: manifest.hash_of(data) for path, data in files.items()}
                return offer.changes({"files": hashes, "unreadable": []}, body["digests"], 0)
            encoded = {path: base64.b64encode(files[path]).decode() for path in body["paths"]}
            return {"files": [{"path": p, "data": d, "mtime_ns": 0} for p, d in encoded.items()]}

        self.answer = answer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(body)
        try:
            status, answer = 200, self.server.answer(self.path, body)
        except (BadConfig, Unreachable) as error:
            status, answer = 503, {"outcome": error.outcome, "error": error.message, "fix": ""}
        data = json.dumps({"service": "radar-hooks", "version": __version__, **answer}).encode()
        self.server.sent += data
        self.send_response(status)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(vault, tmp_path, monkeypatch):
    in_process(vault, tmp_path, monkeypatch)
    local.write_bytes(kinds.SERVICE_TOKEN.path(), b"token")
    with Mock(vault) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def contents(top):
    files = [path for path in top.rglob("*") if path.is_file()]
    return {path.relative_to(top).as_posix(): path.read_bytes() for path in files}


def notes(top):
    return {path: data for path, data in contents(top).items() if manifest.is_note(path)}


def fetched(mock):
    return [path for body in mock.asked for path in body.get("paths", [])]


def test_only_changes_travel(mock, vault):
    write_notes(vault, {"a/old.md": "Moves.", "gone.md": "Goes.", "same size.md": "one"})
    (vault / "Übung.md").write_bytes("Größe\r\n".encode("utf-16"))
    os.utime(vault / "Übung.md", (1e9, 1e9))
    mock.update()
    assert notes(mock.copy) == notes(vault)
    assert (mock.copy / "Übung.md").stat().st_mtime == 1e9
    assert mock.update() == [] and len(mock.asked) == 1
    (vault / "a").rename(vault / "b")
    (vault / "gone.md").unlink()
    (vault / "same size.md").write_text("two")
    mock.update()
    assert fetched(mock) == ["b/old.md", "same size.md"]
    assert notes(mock.copy) == notes(vault) and not (mock.copy / "a").exists()


def test_a_first_copy_comes_in_batches_and_goes_on_after_a_break(mock, vault, monkeypatch):
    monkeypatch.setattr(manifest, "MOST_FILES", 10)
    monkeypatch.setattr(offer, "_MOST_LISTED", 20)
    write_notes(vault, {f"many/{number}.md": f"Note {number}" for number in range(60)})
    working = mock.answer

    def breaking(route, body):
        if len(fetched(mock)) > 30:
            raise Unreachable("away")
        return working(route, body)

    mock.answer = breaking
    with pytest.raises(Unreachable):
        mock.update()
    arrived = contents(mock.copy)
    assert len(arrived) == 30
    assert "incomplete" in copy_status.staleness(str(mock.copy), time.time())
    mock.answer = working
    mock.update()
    assert not set(fetched(mock)) & set(arrived) and notes(mock.copy) == notes(vault)
    assert copy_status.lines(str(mock.copy), time.time()) == []
    assert "is 3 days old" in copy_status.staleness(str(mock.copy), time.time() + 3 * 86_400)


def test_nothing_of_an_ignored_note_travels_or_stays(mock, vault):
    about = {"notes": ["diary/wombat.md", "dev/api.md"], "reason": "wombat"}
    quoting = {
        "diary/wombat.md": "wombat",
        ".radar/review/0000000a.json": json.dumps(about),
        ".radar/review/check-0000000b.json": json.dumps({"note": "diary/wombat.md"}),
        names.setters_path("diary/wombat.md"): '{"title": "wombat"}',
        ".radar/muted.txt": "diary/wombat.md\ndev/api.md\n",
    }
    never = [".radar/versions/k/1.md", ".radar/recent/1", ".radar/writes/m.jsonl", ".git/config"]
    never += [".radar/alarms/rescued.1.json", ".radar/filing/m.json", ".radar/moving.json"]
    write_notes(vault, quoting | dict.fromkeys(never, "wombat"))
    mock.update()
    assert set(quoting) <= set(contents(mock.copy)) and not set(never) & set(contents(mock.copy))
    (vault / ".radar/vault.toml").write_text('format = 2\nignore = ["diary/"]\n')
    stale = offer.read(Context.of(vault), mock.copy.name, ["diary/wombat.md"], mock.offer)
    assert stale["files"][0]["data"] is None
    mock.sent = b""
    mock.update()
    assert b"wombat" not in mock.sent and "diary" not in str(contents(mock.copy))
    assert "wombat" not in str(contents(mock.copy))
    assert (mock.copy / ".radar/muted.txt").read_text() == "dev/api.md\n"
    assert fetched(mock)[-1] == ".radar/redacted"  # it has the index made anew


def test_the_service_gives_only_what_it_has_offered(mock, vault, tmp_path):
    (tmp_path / "outside.md").write_text("outside")
    (vault / "link.md").symlink_to(tmp_path / "outside.md")
    mock.update()
    asked = ["../outside.md", str(tmp_path / "outside.md"), "link.md", ".radar/versions/x.md"]
    given = offer.read(Context.of(vault), mock.copy.name, asked, mock.offer)["files"]
    assert [file["data"] for file in given] == [None] * 4


def test_a_service_without_its_drive_empties_no_copy(mock, vault):
    mock.update()
    before = contents(mock.copy)
    vault.rename(f"{vault}-away")
    for stand_in in ({}, {".radar/vault.toml": "format = 2\n"}, {".radar/id": "other\n"}):
        write_notes(vault, stand_in)
        with pytest.raises((Unreachable, BadConfig)):
            mock.update()
        assert contents(mock.copy) == before and copy_status.is_failing(str(mock.copy))


def test_a_folder_that_the_service_cannot_read_stays(mock, vault, monkeypatch):
    mock.update()
    real = os.open

    def failing(path, *args, **kwargs):
        if str(path).rstrip("/") == str(vault / "dev"):
            raise OSError(5, "Input/output error")
        return real(path, *args, **kwargs)

    monkeypatch.setattr(os, "open", failing)
    mock.update()
    assert "dev/api.md" not in mock.offer["files"] and (mock.copy / "dev/api.md").exists()


def test_no_path_leaves_the_folder(mock, tmp_path):
    outside = write_notes(tmp_path / "outside", {"kept.md": "mine"})
    paths = [f"{outside}/a.md", "../a.md", "dev/../../a.md", "./a.md", "dev//a.md", "..\\a.md"]
    paths += ["dev\\..\\..\\a.md", "C:/a.md", "c:a.md", "//host/share/a.md", "a\0.md", "\ud800.md"]
    paths += [".git/a.md", "dev/.GIT/a.md", "GIT~1/a.md", ".git/hooks/pre-commit", "run.sh"]
    paths += [".radar/review/../../../a.json", ".radar/activity/../a.json", ".radar/locks/a"]
    paths += ["CON.md", "dev/nul .md", "lpt1/a.md", "dev./a.md", "dev /a.md", "a" * 300 + ".md"]
    paths += ["link/a.md", "link/kept.md", "dev/api.md/a.md", "deep/" * 1000 + "a.md"]
    mock.invent({**dict.fromkeys(paths, b"planted"), "fine.md": b"fine"})
    (mock.copy / "link").symlink_to(outside)
    mock.update()
    assert (mock.copy / "fine.md").read_bytes() == b"fine"
    assert b"planted" not in contents(tmp_path).values()
    assert contents(outside) == {"kept.md": b"mine"}
    assert len(folder.left_out(str(mock.copy))) == len(paths)


def test_names_that_only_windows_cannot_hold_are_left_out_only_there(monkeypatch):
    for is_windows in (True, False):
        monkeypatch.setattr(folder, "_IS_WINDOWS", is_windows)
        for path in ("Why?.md", "Call 10:30.md", "note.md:stream.md"):
            assert folder.can_hold(path) is not is_windows


@pytest.mark.parametrize(
    "answer",
    [
        {},
        {"parts": list(range(128)), "files": {}, "unreadable": [], "next": 128},
        {"parts": [999], "files": [], "unreadable": 1, "next": None},
    ],
)
def test_a_senseless_answer_changes_nothing(mock, answer):
    mock.update()
    before = contents(mock.copy)
    mock.answer = lambda *_: answer
    with pytest.raises(Unreachable):
        mock.update()
    assert contents(mock.copy) == before


def test_we_never_write_into_the_copy_and_keep_what_others_do(mock, vault):
    mock.update()
    with pytest.raises(Refused):
        write.rewrite(Context.of(mock.copy).vault, "new.md", lambda _: b"x")
    (mock.copy / "dev/api.md").unlink()
    write_notes(mock.copy, {"dev/api.md": "edited", "new.md": "created"})
    mock.update()
    assert notes(mock.copy) == notes(vault) and copy_status.stray_edits()
    write_notes(mock.copy, {"last.md": "before logout"})
    folder.discard(str(mock.copy))
    kept = contents(Path(kinds.COPY_EDIT.folder())).values()
    assert sorted(kept) == [b"before logout", b"created", b"edited"] and not mock.copy.exists()
