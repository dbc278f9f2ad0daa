from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radar_hooks.faces.desk import dialect, rendering
from radar_hooks.faces.desk.views import card_words, properties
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
        ("[^a]: One\n    two.\n\n    Three.", "two.</p>\n<p>Three.</p>\n</div>"),
        ("See[^A<b].", '<a href="#footnote-a%3Cb">A&lt;b</a>'),
        (r"So $a_1 * b_{2} * \{c\}$.", r"<code>$a_1 * b_{2} * \{c\}$</code>."),
        ("$$\nx \\\\\n- y\n=\n$$", "<pre><code>$$\nx \\\\\n- y\n=\n$$</code></pre>"),
        ("So $$a*b*c$$ holds", "<code>$$a*b*c$$</code>"),
        ("From $5 to **$6**, in $HOME/$USER", "$5 to <strong>$6</strong>, in $HOME/$USER"),
        ("For $5, `$ ls`", "$5, <code>$ ls</code>"),
        ("__init__.py, a/__pycache__, __bold__", "__init__.py, a/__pycache__, <strong>bold"),
        (r"\\nas\_share and C:\Users\.ssh \*", r"\\nas\_share and C:\Users\.ssh *"),
        (r"\\\\nas\\share", r"<p>\\nas\share"),
        ("![[Films.base#Seen]]", "Films.base#Seen is an Obsidian base"),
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


def test_the_rules_that_search_far_are_not_called_without_an_end_in_sight(monkeypatch):
    calls = []
    monkeypatch.setattr(dialect, "footnote_ref", lambda *_, **__: calls.append("footnote"))
    monkeypatch.setattr(dialect, "_READ_FORMULA", lambda *_: calls.append("formula"))
    html("[^" * 200 + "\n\n$" + "a" * 600 + "$\n\n[^a] $b$")
    assert calls == ["footnote", "formula"]


@pytest.mark.parametrize(
    "title", ["Mend __init__.py", "Guard __main__", r"Mount \\nas\share", "Prove $a*b*c$"]
)
def test_a_card_keeps_the_signs_of_a_name(title):
    assert card_words.plain(f"**Now:** {title}") == f"Now: {title}"


def listed(header):
    note = Note("infra/nas.md", f"---\n{header}\n---\n".encode())
    return [(one["name"], *one["entries"]) for one in properties.shown(note, FIND, "en")]


@pytest.mark.parametrize(
    "value", ["__init__.py", r"\\nas\share", "a*b*c", r"\[a\]", "`a`", "~~a~~", "1.10", "No"]
)
def test_a_property_is_shown_as_written(value):
    assert listed(f"Due Date: '{value}'") == [("Due Date", value)]


def test_nested_properties_keep_their_keys_but_not_their_secrets():
    found = listed("DB:\n  Port: 1\n  hosts: [{ip: a}, {ip: <b>}]\npassword: {x: x7Kq9zLm2Rt5vW}")
    assert found[:3] == [("DB.Port", "1"), ("DB.hosts.1.ip", "a"), ("DB.hosts.2.ip", "&lt;b&gt;")]
    assert found[3][0] == "password.x" and "x7Kq9" not in found[3][1]


@pytest.mark.parametrize("value", ['"[[top]]"', "[[top]]", '["[top](../top.md)"]', "\n- [[top]]"])
def test_a_link_in_a_property_works(value):
    assert listed(f"up: {value}") == [("up", '<a href="/note?path=top.md">top</a>')]


def test_an_address_in_a_property_works():
    assert (
        'href="https://example.org/_a_?b=1&amp;c"'
        in listed("u: https://example.org/_a_?b=1&c")[0][1]
    )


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
    *[
        "$",
        "$$",
        "[^a]: ",
        "a.base",
        "<script>",
        "<img src=x onerror=x>",
        '" onclick="x',
        "<!-- radar:entry a -->",
    ],
    *["\n", "\n\n", "\n- ", "\n> ", "\n```", "|a|\n|:-:|\n", " "],
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_no_text_becomes_active(pieces):
    Checker().feed(html("".join(pieces)))
    Checker().feed(rendering.value_html("".join(pieces), "top.md", FIND))
