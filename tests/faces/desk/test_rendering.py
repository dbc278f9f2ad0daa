from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radar_hooks.faces.desk import rendering
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.names.links import Resolver

FIND = Resolver(["infra/nas.md", "infra/Büro & Co.md", "top.md"]).find


def html(text, **options):
    return rendering.note_html(Note("infra/nas.md", text.encode()), FIND, **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[top]]", '<a href="/note?path=top.md">top</a>'),
        ("[[TOP#A b|up]]", '<a href="/note?path=top.md&amp;heading=A%20b#here">up</a>'),
        ("[[#Ports]]", 'href="/note?path=infra/nas.md&amp;heading=Ports#here"'),
        ("[x](<Büro & Co.md>)", 'href="/note?path=infra/B%C3%BCro%20%26%20Co.md"'),
        ("[x](../top.md)", 'href="/note?path=top.md"'),
        ("[[gone]]", '<span class="broken" title="There is no note gone">gone</span>'),
        ("[x](../../../etc/passwd)", 'class="broken"'),
        ("[x](obsidian://open)", 'class="unopened"'),
        ("`[[top]]`", "<code>[[top]]</code>"),
        ("[[1]](https://example.org)", 'class="external">[1]</a>'),
        ("See https://example.org/a_(b).", 'href="https://example.org/a_(b)" rel="noreferrer"'),
        ("![plan](https://example.org/a.png)", 'class="external">Image: plan</a>'),
        ("![[a.png|200]]", '<img src="/image?note=infra/nas.md&amp;name=a.png"'),
        ("![[a.svg]]", 'class="unopened"'),
        ("|a|\n|-:|\n|[[top\\|up]]|", '<td class="align-right"><a href="/note?path=top.md">up'),
        ("- [x] paid", 'checked aria-label="done"> paid'),
        ("> [!tip]\n> Rest.", '<p class="callout-title">Tip</p>\n<p>Rest.</p>'),
        ("> [!warning] Old <!-- radar:corrected a1 -->\n> No.", 'title">Old </p>'),
        ("**me** <!-- radar:entry a1 -->\nText", 'byline"><strong>me</strong> </p>\n<p>Text'),
        ("`<!-- radar:entry a1 -->`", "radar:entry a1"),
        ("So.[^a]\n\n[^a]: [[top]]", 'id="footnote-a"><sup>'),
        ("[^lone]: Nothing refers to this.", "Nothing refers to this."),
        ("Run setup.py, see README.md", "<p>Run setup.py, see README.md</p>"),
        ("At http://nas:5000/a.", 'href="http://nas:5000/a"'),
        ("At http://192.168.1.2/a.", 'href="http://192.168.1.2/a"'),
        ("a ==b *c*== %%hidden%%d ^id1", "<p>a <mark>b <em>c</em></mark> d</p>"),
        ("<script>x</script>", "&lt;script&gt;"),
    ],
)
def test_a_note_is_rendered(text, expected):
    assert expected in html(text)


def test_header_and_title_are_left_out_and_a_line_is_pointed_at():
    shown = html("---\nid: 1\n---\n# NAS\n\n- one\n- two\n", line=7)
    assert shown == '<ul>\n<li>one</li>\n<li id="here">two</li>\n</ul>\n'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_note_from_windows_looks_the_same(encoding):
    text = "---\nid: 1\n---\n# Büro\n\n> [!tip] Tür\n> Für [[Büro & Co]] schließen.\n"
    saved = Note("infra/nas.md", text.replace("\n", "\r\n").encode(encoding))
    assert rendering.note_html(saved, FIND, line=7) == html(text, line=7)


def test_a_long_note_is_cut_without_showing_half_a_secret():
    shown = html("Key: ghp_" + "aB3dE6gH9" * 4 + " and more", most=25)
    assert "aB3d" not in shown
    assert 'class="cut"' in shown


class Checker(HTMLParser):
    def handle_starttag(self, tag, attrs):
        assert tag not in ("script", "style", "iframe", "svg", "form", "h1")
        for name, value in attrs:
            assert name != "style" and not name.startswith("on")
            if name == "src":
                assert value.startswith("/image?")
            if name == "href" and not value.startswith(("/note?", "#")):
                assert value.startswith(("https://", "mailto:"))
                assert ("rel", "noreferrer") in attrs


PIECES = [
    *"[ ] [[ ]] ![ ![[ ]( ) < > | # == ` * \" ' [^a] : [!x] [x] top a.png //example.org".split(),
    *["javascript:x", "data:image/png;x", "https://example.org/", "mailto:a@example.org"],
    *["<script>", "<img src=x onerror=x>", '" onclick="x', "<!-- radar:entry a -->"],
    *["\n", "\n\n", "\n- ", "\n> ", "\n```", "|a|\n|:-:|\n", " "],
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_no_text_becomes_active(pieces):
    Checker().feed(html("".join(pieces)))
