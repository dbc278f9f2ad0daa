import contextlib
import hashlib
import http.server
import socket
import threading
from urllib.parse import urlsplit

import httpx2
import pytest
from starlette.routing import Route
from support.machine import snapshot, wait_for, write_notes

from radar_hooks.faces.desk import server, templating

HOSTILE = "<script>window.ran = 1</script><img src=x onerror='window.ran = 2'>"
PARAMETERS = ("path", "note", "name", "item", "card", "id", "lane", "version", "q", "prompt")


def paths(method):
    routes = [route for route in server.page_routes() if isinstance(route, Route)]
    return [route.path for route in routes if method in route.methods]


def fill(vault, remote="http://127.0.0.1:1"):
    """Put untrusted text wherever a page may show it."""
    body = f"# {HOSTILE}\n\n{HOSTILE} ![a]({remote}/a.png) <img src='{remote}/b.png'> "
    body += "[a](javascript:window.ran=3) [[drucker]]\n"
    notes = {
        "inbox/hostile.md": body,
        "dev/hostile.md": f"---\nstale_after: 2020-01-01\n---\n{body}",
        "board.md": f"## {HOSTILE}\n\n- [ ] {HOSTILE} ^a1\n\tclaimed-by:: nas (x) 2020-01-01\n",
        ".radar/alarms/nas.json": f'{{"alarm": "{HOSTILE}"}}',
    }
    write_notes(vault, notes)


@pytest.mark.processes
def test_only_a_person_can_start_it(machine, desks):
    done = machine.run("desk", "--no-open", code=1)
    assert "only a person" in done.stderr and not done.stdout
    with pytest.raises(AssertionError, match="only a person"):  # an agent that has a terminal
        desks(machine, env={"AI_AGENT": "1"})


@pytest.mark.processes
def test_strangers_are_refused_everywhere(desk, vault):
    before = snapshot(vault)
    port = urlsplit(desk.origin).port
    with httpx2.Client(base_url=desk.origin + desk.base, trust_env=False) as stranger:
        for path in [*paths("GET"), "/static/desk.css", "/nowhere"]:
            assert stranger.get(path).status_code == 403
            assert stranger.get(path, params={"token": "ä" * 43}).status_code == 403
        for path in paths("POST"):
            assert stranger.post(path, data={"form_key": desk.form_key}).status_code == 403
        for host in ("example.org", f"example.org:{port}", "127.0.0.1:1"):
            assert stranger.get(desk.address, headers={"Host": host}).status_code == 403
        assert not stranger.cookies
        first = stranger.get(desk.address)
    assert first.status_code == 200
    cookie = first.headers["set-cookie"]
    assert cookie.startswith(f"radar-desk-{port}=") and "HttpOnly; SameSite=Strict" in cookie
    assert desk.address.partition("token=")[2] not in cookie + first.text

    stolen = {"Cookie": cookie.partition(";")[0]}
    refused = httpx2.get(f"{desk.origin}/notes", headers=stolen, trust_env=False)
    assert refused.status_code == 403 and desk.base not in f"{refused.headers}{refused.text}"

    # The cookie alone is what a page on another port could get the browser to send here.
    form = {"form_key": desk.form_key}
    for path in paths("POST"):
        assert desk.client.post(path).status_code == 403
        for origin in ("http://127.0.0.1:1", "https://example.org", "null"):
            assert desk.client.post(path, data=form, headers={"Origin": origin}).status_code == 403
    embedded = {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"}
    assert desk.client.get("/", headers=embedded).status_code == 403
    assert desk.post("/undo", text="x" * 4_000_001).status == 413
    for away in ("//127.0.0.1:1/", "http://127.0.0.1:1/", "/\\127.0.0.1:1", "/\t/127.0.0.1:1"):
        sent = {**form, "language": "en", "back": away}
        answer = desk.client.post("/language", data=sent, follow_redirects=False)
        assert answer.headers["location"] == f"{desk.base}/"
    assert snapshot(vault) == before


@pytest.mark.processes
def test_it_listens_on_loopback_alone(desk):
    port = urlsplit(desk.origin).port
    # Linux gives this other address of loopback only to one of two who want it on a port.
    with socket.socket() as other:
        try:
            other.bind(("127.0.0.2", 0))
        except OSError:
            pytest.skip("needs a second loopback address")
    with socket.socket() as other:
        other.bind(("127.0.0.2", port))


@pytest.mark.processes
def test_the_browser_gets_a_token_that_works_once(machine, desks, tmp_path):
    opened = tmp_path / "opened"
    program = tmp_path / "browser"
    program.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    program.chmod(0o755)
    desk = desks(machine, options=(), env={"BROWSER": str(program)})
    address = wait_for(lambda: opened.exists() and opened.read_text().strip())
    assert address.startswith(desk.origin) and address != desk.address
    assert [httpx2.get(address, trust_env=False).status_code for _ in range(2)] == [200, 403]


def test_no_get_changes_the_vault_or_lets_markup_through(desk, vault):
    fill(vault)
    before = snapshot(vault)
    to_visit = [*paths("GET"), "/notes?q=script", "/recall?prompt=window.ran+script+onerror"]
    to_visit += paths("POST")
    for address in to_visit:  # it grows by each link that is new
        page = desk.get(address)
        assert page.status in (200, 404, 405), (address, page.text)
        assert "<script>" not in page.html and "<img src=x" not in page.html, address
        policy = page.response.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        for link in page.links:
            assert not link.lower().startswith("javascript:"), address
            if link.startswith("/") and link not in to_visit:
                to_visit.append(link)
    assert "/board?card=a1" in to_visit
    assert snapshot(vault) == before


def test_no_path_leaves_the_vault(desk, vault):
    outside = write_notes(vault.parent / "outside", {"diary.md": "# Diary\n\nKumquat.\n"})
    (vault / "linked").symlink_to(outside)
    (vault / "inbox").mkdir(exist_ok=True)
    (vault / "inbox/link.md").symlink_to(outside / "diary.md")
    before = snapshot(outside)
    sha256 = hashlib.sha256(before["diary.md"]).hexdigest()
    for way in ("../outside/diary.md", f"{outside}/diary.md", "linked/diary.md", "inbox/link.md"):
        given = dict.fromkeys(PARAMETERS, way)
        for path in paths("GET"):
            page = desk.get(path, **given)
            assert page.status < 500 and "Kumquat" not in page.html, (path, way)
        for path in paths("POST"):
            form = {"form_key": desk.form_key, "shown": f"{sha256}:{way}", "text": "x", **given}
            desk.client.post(path, data={**form, "reason": "x"}, follow_redirects=False)
    assert snapshot(outside) == before
    assert (templating.STATIC.parent / "server.py").exists()
    assert desk.get("/static/%2e%2e/server.py").status == 404


def test_a_missing_vault_is_a_message_on_every_page(desk, vault):
    away = vault.rename(vault.with_name("away"))
    vault.mkdir()  # as a mount point is left
    for place in templating.NAVIGATION:
        page = desk.get(place.address)
        assert page.status == 503 and "The vault cannot be reached" in page.text, place.address
    assert not list(vault.iterdir())
    vault.rmdir()
    away.rename(vault)
    assert desk.get("/").status == 200


@pytest.mark.slow
def test_a_stalled_drive_takes_neither_the_desk_nor_ctrl_c(fresh_machine, vault, drives, desks):
    drive = drives.mount(vault)
    fresh_machine.install(drive.path)
    desk = desks(fresh_machine)
    drive.set("stall")
    page = desk.get("/")
    assert page.status == 503 and "does not answer" in page.text
    drive.set("stall", False)
    assert desk.get("/").status == 200
    drive.set("stall")
    assert desk.close() == ("", "") and desk.process.returncode == 0
    drive.set("stall", False)


@pytest.mark.slow
def test_no_script_of_a_note_runs_and_no_image_loads(page, vault):
    with socket.create_server(("127.0.0.1", 0)) as remote:
        remote.setblocking(False)
        elsewhere = f"http://127.0.0.1:{remote.getsockname()[1]}"
        fill(vault, elsewhere)
        addresses = [place.address for place in templating.NAVIGATION]
        for address in [*addresses, "/board?card=a1", "/note?path=dev/hostile.md"]:
            page.goto(address)
            assert page.evaluate("window.ran") is None, address
        assert "window.ran" in page.locator("main").inner_text()
        # The policy holds even if markup should ever get through.
        markup = f"{HOSTILE}<img id=last src='{elsewhere}/c.png'>"
        page.evaluate("markup => document.body.insertAdjacentHTML('beforeend', markup)", markup)
        wait_for(lambda: page.evaluate("[...document.images].every(image => image.complete)"))
        assert page.evaluate("window.ran") is None
        with contextlib.suppress(BlockingIOError):
            remote.accept()
            pytest.fail("the browser asked another server")


@pytest.mark.slow
def test_a_server_on_another_port_learns_nothing_from_the_browser(page, desk, vault):
    heard = []

    class Other(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(str(self.headers))
            self.send_error(404)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Other) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        elsewhere = f"http://127.0.0.1:{other.server_port}/"
        assert page.reload().status == 200  # its address has lost the token by now
        write_notes(vault, {"dev.md": f"[my server]({elsewhere})\n"})
        page.goto("/note?path=dev.md")
        page.get_by_role("link", name="my server").click()
        page.wait_for_url(elsewhere)
        page.goto(f"{elsewhere}notes")
        other.shutdown()
    (cookie,) = page.context.cookies()
    assert len(heard) >= 2
    assert cookie["value"] not in str(heard) and desk.base not in str(heard)
