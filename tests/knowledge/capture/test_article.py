import subprocess
import sys

import pytest

from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.capture import article

BODY = """<body><nav>Home Shop</nav><article>
<p>A wombat burrow is up to 30 metres long, and it stays cool all summer.</p>
<p>Several wombats may share one burrow, as a survey of 3 March 2019 has shown.</p>
</article></body></html>"""
PAGE = f"""<!doctype html><html><head><title>Wombats &amp; burrows</title><script>track()</script>
<link rel="canonical" href="https://example.org/wombats">
<meta property="article:published_time" content="2024-05-14T09:00:00Z"></head>{BODY}"""


def test_a_page_gives_its_article_and_metadata():
    found = article.extract(PAGE)
    assert found["title"] == "Wombats & burrows"
    assert found["url"] == "https://example.org/wombats"
    assert found["date"] == "2024-05-14"
    assert "30 metres" in found["text"]
    assert "track" not in found["text"]
    assert "Shop" not in found["text"]


def test_a_page_without_metadata_has_the_browsers_address_and_no_date():
    page = f"<!-- saved from url=(0021)https://example.org/a -->\n<html>{BODY}"
    found = article.extract(page, name="Burrows.html")
    assert (found["title"], found["url"], found["date"]) == ("Burrows", "https://example.org/a", "")


def test_an_empty_page_is_refused():
    with pytest.raises(Refused, match="no text"):
        article.extract("<html><body><script>load()</script></body></html>")


def test_without_the_extra_only_html_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "trafilatura", None)
    with pytest.raises(Refused, match="extra `capture`") as refusal:
        article.extract(PAGE)
    assert "pip install" in refusal.value.fix
    assert sys.executable in refusal.value.fix
    assert article.extract("# Burrows\n\nThey are long.")["title"] == "Burrows"
    assert article.extract("Plain words.")["text"] == "Plain words."


def test_links_and_pictures_keep_their_addresses_but_no_secret():
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    more = (
        '<p>Get the patch <a href="../fix.diff?v=2">here</a>, and apply it before winter.</p>'
        f'<p><img src="plan.png?token={token}" alt="Plan"></p></article>'
    )
    page = f"<html>{BODY}".replace("</article>", more)
    text = article.extract(page, url="https://example.org/blog/2024/a.html")["text"]
    assert "[here](https://example.org/blog/fix.diff?v=2)" in text
    assert "![Plan](https://example.org/blog/2024/plan.png)" in text


def test_the_service_finds_its_operations_without_the_extra():
    script = """
import sys
sys.modules.update(dict.fromkeys(["trafilatura", "markdownify", "bs4", "webencodings"]))
from radar_hooks.operations import registry
assert "capture" in registry.every_operation()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
