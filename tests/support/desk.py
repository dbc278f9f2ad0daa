"""A desk that a person has started, a plain HTTP client for it, and a real browser."""

import asyncio
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from unittest import mock
from urllib.parse import urlsplit

import httpx2
import pytest

from support.machine import InProcessMachine

_BASE = re.compile(r'="(/[0-9a-f]{32})(?=/)')
_WITH_TERMINAL = (
    "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); "
    "os.execv(sys.argv[1], sys.argv[1:])"
)


class Page(HTMLParser):
    """An answer: its `status`, `html`, visible `text`, `links` and `forms`."""

    def __init__(self, response):
        super().__init__()
        self.response = response
        self.status = response.status_code
        self.html = _BASE.sub('="', response.text)  # tests name pages from the top
        self.links = []
        self.forms = []  # each is its action and the fields that a browser would send
        self._words = []
        self._textarea = None
        self.feed(self.html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "a":
            self.links.append(given.get("href", ""))
        elif tag == "form":
            self.forms.append((given.get("action", ""), {}))
        elif tag in ("input", "textarea") and "name" in given and self.forms:
            if given.get("type") in ("checkbox", "radio") and "checked" not in given:
                return
            values = self.forms[-1][1].setdefault(given["name"], [])
            values.append(given.get("value") or "")
            if tag == "textarea":
                self._textarea = values

    def handle_endtag(self, tag):
        self._textarea = None

    def handle_data(self, data):
        self._words.append(data)
        if self._textarea is not None:
            self._textarea[-1] += data.removeprefix("\n")

    def form(self, action, name=None):
        """The fields of the first form with this action, and this name if one is given."""
        for found, fields in self.forms:
            if found == action and (name is None or fields.get("form") == [name]):
                return fields
        raise AssertionError(f"no form {action} {name or ''} in: {self.text}")


class Desk:
    def __init__(self, machine, options=("--no-open",), env=None):
        self._start(machine, options, env or {})
        first = self.get(self.address)
        self.form_key = first.form("/language")["form_key"][0]
        self.base = _BASE.search(first.response.text)[1]
        self.client.base_url = self.origin + self.base

    def _start(self, machine, options, env):
        if os.name == "nt":
            pytest.skip("needs a pseudo-terminal")
        self._terminal, theirs = os.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-c", _WITH_TERMINAL, machine.cli, "desk", *options],
            stdin=theirs,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**machine.env, "USER": "owner", **env},
            cwd=machine.project,
            start_new_session=True,
            text=True,
        )
        os.close(theirs)
        self.address = self.process.stdout.readline().strip()  # with the token
        assert self.address, self.process.stderr.read()
        self.origin = f"http://{urlsplit(self.address).netloc}"
        self.client = httpx2.Client(
            base_url=self.origin, follow_redirects=True, timeout=60, trust_env=False
        )

    def get(self, address, /, **query):
        return Page(self.client.get(address, params=query or None))

    def post(self, action, /, **fields):
        """Send exactly these fields, and return the page that follows."""
        return Page(self.client.post(action, data={"form_key": self.form_key, **fields}))

    def submit(self, page, action, name=None, /, **fields):
        """Send a form of the page as it was shown, with these fields filled in."""
        return self.post(action, **{**page.form(action, name), **fields})

    def undo(self, page):
        return self.submit(page, "/undo")

    def close(self):
        """Press Ctrl-C. Return the rest of stdout, and stderr."""
        if self.process.returncode is not None:
            return "", ""
        self.client.close()
        os.killpg(self.process.pid, signal.SIGINT)
        try:
            return self.process.communicate(timeout=30)
        finally:
            self.process.kill()
            os.close(self._terminal)


class InProcessDesk(Desk):
    """The command runs until it would listen. Requests then go straight to its application."""

    def _start(self, machine, options, env):
        import uvicorn

        from support import in_process

        async def pass_on(request):
            response = await httpx2.ASGITransport(server.config.app).handle_async_request(request)
            body = await response.aread()
            return httpx2.Response(response.status_code, headers=response.headers, content=body)

        def answer(request):
            # A browser test of the same module may have an event loop running in this thread.
            with (
                in_process.inside({**machine.env, **env}, machine.project),
                ThreadPoolExecutor(1) as thread,
            ):
                return thread.submit(asyncio.run, pass_on(request)).result()

        self._threads = set(threading.enumerate())
        with mock.patch.object(uvicorn.Server, "run", autospec=True) as run:
            self.address = machine.as_person("desk", *options, env=env).strip()
        self.origin = f"http://{urlsplit(self.address).netloc}"
        server = run.call_args.args[0]
        self.client = httpx2.Client(
            base_url=self.origin, follow_redirects=True, transport=httpx2.MockTransport(answer)
        )

    def close(self):
        self.client.close()
        for thread in set(threading.enumerate()) - self._threads:
            if not thread.name.startswith("AnyIO"):  # those only wait for work
                thread.join(5)
                # It would go on in the homes of later tests.
                assert not thread.is_alive(), "mark this test `processes`"
        return "", ""


@pytest.fixture
def desks():
    """Start a desk on any machine with `desks(machine)`. Name this fixture after the machine's."""
    started = []

    def start(machine, **options):
        kind = InProcessDesk if isinstance(machine, InProcessMachine) else Desk
        started.append(kind(machine, **options))
        return started[-1]

    yield start
    for one in started:
        _, errors = one.close()
        assert "Traceback" not in errors, errors


@pytest.fixture
def desk(machine, desks):
    return desks(machine)


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, which tests of other modules must not meet."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        arguments = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        chromium = playwright.chromium.launch(executable_path=program, args=arguments)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser, desk):
    """A tab on the desk, in which `page.goto("/inbox")` works. An error in a script fails."""
    context = browser.new_context(base_url=desk.origin, viewport={"width": 1280, "height": 800})
    tab = context.new_page()
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    tab.goto(desk.address)
    goto = tab.goto
    tab.goto = lambda address: goto(desk.base + address if address.startswith("/") else address)
    yield tab
    context.close()
    assert not errors


def screenshots(page, prefix):
    """Save PREFIX-light.png, PREFIX-dark.png and PREFIX-narrow.png, for looking at."""
    looks = [("dark", "dark", 1280), ("narrow", "light", 380), ("light", "light", 1280)]
    for name, scheme, width in looks:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        page.screenshot(path=f"{prefix}-{name}.png", full_page=True)
