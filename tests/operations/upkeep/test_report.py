import json
import os
import re
import shutil
import subprocess

import pytest
from support.machine import NAS_PROMPT, write_notes

HOSTILE = '<img src="http://127.0.0.1:9/x" onerror="document.title=1">' + "w" * 150
PROBE = """<iframe src="status.html" width="360" height="700"
onload="const d = this.contentDocument, w = this.contentWindow;
document.body.textContent = JSON.stringify({text: d.body.innerText,
wide: d.documentElement.scrollWidth > 360,
foreign: d.querySelectorAll('img, script').length,
requests: w.performance.getEntriesByType('resource').length,
bars: d.querySelectorAll('rect').length, ink: w.getComputedStyle(d.body).color})"></iframe>"""


def in_browser(machine, page, scheme):
    if not (browser := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    flags = "--headless --disable-gpu --disable-quic --no-first-run "
    flags += "--disable-background-networking --disable-sync "
    flags += "--disable-component-update --allow-file-access-from-files "
    flags += f"--blink-settings=preferredColorScheme={scheme}"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    argv = [
        browser,
        *flags.split(),
        f"--user-data-dir={machine.home / 'browser'}",
        "--dump-dom",
        page.as_uri(),
    ]
    dom = subprocess.run(argv, env=machine.env, capture_output=True, text=True, timeout=90).stdout
    return json.loads(
        re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1].replace("&lt;", "<").replace("&gt;", ">")
    )


@pytest.mark.slow
def test_the_page_fits_a_phone_in_both_schemes_and_note_text_stays_text(machine, vault):
    machine.run("board", "add", HOSTILE, "--finding", "f", "--done-when", HOSTILE)
    machine.run("conflict", "api", "drucker", "--reason", HOSTILE)
    machine.run("project", "add", ".")
    machine.run("checkpoint", HOSTILE)
    machine.ask(NAS_PROMPT)
    assert machine.json("report")["path"] == "reports/status.html"
    probe = write_notes(vault, {"reports/probe.html": PROBE}) / "reports/probe.html"
    dark, light = (in_browser(machine, probe, scheme) for scheme in (0, 1))
    assert light["text"].count(HOSTILE) == 4
    assert "inferred" in light["text"]
    assert light["bars"] == 6
    assert (light["wide"], light["foreign"], light["requests"]) == (False, 0, 0)
    assert dark["ink"] != light["ink"]
    (vault / "reports/status.html").write_text("mine")
    assert "own file" in machine.run("report", code=1).stderr


def test_a_failed_order_is_shown_as_failed_and_once(machine):
    order = {"id": "7", "title": "Deploy", "status": "failed", "at": "2099-01-01"}
    write_notes(machine.project, {".radar-orders.jsonl": json.dumps(order)})
    machine.run("project", "add", ".")
    machine.run("sync")
    machine.run("report", "-o", "page.html")
    text = " ".join(re.sub(r"<.*?>", "", (machine.project / "page.html").read_text()).split())
    assert "Blocker: Deploy failed confirmed work_order 7, alpha" in text
    assert text.count("Deploy") == 1
