"""Pages in the shapes that documentation tools and browsers give them."""

import codecs
import random
from email.message import EmailMessage

import pytest

from radar_hooks.core.errors import Refused
from radar_hooks.knowledge.capture import article
from radar_hooks.vault.markdown import comments

PROSE = "<p>The relay passes mail on to the office, and it keeps a queue on its own disk.</p>"
LINES = ["cd /srv/app", "  rm -r build"]


def page(body, head=""):
    return (
        f"<!doctype html><html><head>{head}<title>Relay</title></head><body>"
        '<div class="sidebar"><a href="/shop">Shop</a></div>'
        f"<div><h1>Relay</h1>{PROSE}{body}</div></body></html>"
    )


def text_of(body):
    return article.extract(page(body), url="https://example.org/docs/relay")["text"]


# The block, and each of its lines.
CODE = {
    "plain": ("<pre>{}</pre>", "{}\n"),
    "div": ("<pre><code>{}</code></pre>", "<div>{}</div>"),
    "indented div": ("<pre>{}</pre>", "\n    <div>{}</div>"),
    "versions": ("<pre>{}</pre>", "<code>{}</code>"),
    "br": ("<pre>{}</pre>", "{}<br>"),
    "bare code": ("<p><code>{}</code></p>", "{}<br>"),
    "docusaurus": ("<pre>{}<button>Copy</button></pre>", '<span class="token-line">{}<br></span>'),
    "shiki": ("<pre>{}</pre>", '<span class="line">{}</span>\n'),
    "spans": ("<pre>{}</pre>", '<span class="line">{}</span>'),
    "sphinx": ("<pre>{}</pre>", '<span class="linenos">1</span>{}\n'),
    "mkdocs": (
        '<table class="highlighttable"><tr><td class="linenos"><pre>1\n2</pre></td>'
        "<td><pre>{}</pre></td></tr></table>",
        "{}\n",
    ),
    "github": (
        '<table class="highlight">{}</table>',
        '<tr>\n <td class="blob-num">1</td>\n <td class="blob-code">{}</td>\n</tr>\n',
    ),
    "confluence": (
        '<div class="syntaxhighlighter"><table><tr><td class="gutter"><div>1</div></td>'
        "<td>{}</td></tr></table></div>",
        '<div class="line"><code>{}</code></div>',
    ),
    "in a cell": ("<table><tr><td>Clean</td><td><pre>{}</pre></td></tr></table>", "{}\n"),
}


@pytest.mark.parametrize("shape", CODE)
def test_code_keeps_its_lines(shape):
    block, line = CODE[shape]
    text = text_of(block.format("".join(map(line.format, LINES))))
    assert "```\ncd /srv/app\n  rm -r build\n```" in text
    assert "Shop" not in text


def test_any_mix_of_line_marks_gives_the_same_lines():
    chance = random.Random(1)
    marks = ["<div>{}</div>", "{}<br>", "{}\n", "<div>{}<br></div>", "<p>{}</p>"]
    for _ in range(20):
        lines = [chance.choice([*LINES, "a_b *c*", "```"]) for _ in range(5)]
        html = "".join(chance.choice(marks).format(f"<b>{line}</b>") for line in lines)
        assert "\n".join(["```", *lines, "```"]) in text_of(f"<pre>{html}</pre>")


def test_code_keeps_its_language_and_empty_lines():
    block = '<pre><code class="language-sh"><div>ls</div><div></div><div>pwd</div></code></pre>'
    assert "```sh\nls\n\npwd\n```" in text_of(block)


@pytest.mark.parametrize(
    "box",
    [
        '<div class="admonition warning">{}</div>',
        '<details class="warning">{}</details>',
        '<div class="theme-admonition theme-admonition-warning alert"><div>{}</div></div>',
        '<div class="markdown-alert markdown-alert-warning">{}</div>',
        '<div class="confluence-information-macro confluence-information-macro-warning">{}</div>',
        '<div data-panel-type="warning">{}</div>',
        '<aside class="warning">{}</aside>',
    ],
)
def test_a_caution_stays_one(box):
    assert "> [!warning]\n>\n> Back up first." in text_of(box.format("<p>Back up first.</p>"))


def test_links_keep_their_targets():
    text = text_of(
        '<ul><li><a href="a (1)">One</a></li></ul><p><code><a href="/api">run_all</a></code></p>'
        '<table><tr><td><a href="b">Two</a></td></tr></table><img src="data:x" alt="Rack">'
    )
    assert "- [One](https://example.org/docs/a%20%281%29)" in text
    assert "[`run_all`](https://example.org/api)" in text
    assert "| [Two](https://example.org/docs/b) |" in text
    assert text.endswith("Rack")


def test_short_answers_stay_with_their_question():
    answer = '<div class="answer"><p>Use 3200.</p></div>'
    html = f'<html><body><div role="main"><div>{PROSE}</div>{answer}</div></body></html>'
    assert "Use 3200." in article.extract(html)["text"]


@pytest.mark.parametrize(
    ("declared", "saved_as", "words"),
    [
        ("windows-1251", "cp1251", "каждую ночь"),
        ("Shift_JIS", "shift_jis", "毎晩再起動"),
        ("iso-2022-jp", "iso2022_jp", "毎晩再起動"),
        ("iso-8859-1", "cp1252", "„Größe“ 5 €"),
        ("windows-1251", "utf-8", "каждую ночь"),
        ("windows-1251", "utf-16", "каждую ночь"),
    ],
)
def test_a_page_is_read_in_its_charset(declared, saved_as, words):
    head = f'<meta http-equiv="Content-Type" content="text/html; charset={declared}">'
    assert words in article.extract(page(f"<p>{words}</p>", head).encode(saved_as))["text"]


@pytest.mark.parametrize("declared", ["utf-8", "klingon"])
def test_a_wrong_charset_is_named(declared):
    with pytest.raises(Refused, match=declared):
        article.extract(page("ночь", f'<meta charset="{declared}">').encode("cp1251"))


@pytest.mark.parametrize("transfer", ["quoted-printable", "base64"])
def test_an_archive_is_unpacked(transfer):
    archive = EmailMessage()
    archive["Date"] = "Tue, 5 Mar 2024 10:00:00 +0000"
    location = ["Content-Location: https://example.org/relay"]
    archive.add_related(page("<p>ночь</p>"), "html", "koi8-r", transfer, headers=location)
    archive.add_related(b"picture", "image", "png")
    data = archive.as_bytes()
    for saved in (data, data.decode(), codecs.BOM_UTF8 + data, data.decode().encode("utf-16")):
        found = article.extract(saved)
        assert found["text"].endswith("own disk.\n\nночь")
        assert (found["url"], found["date"]) == ("https://example.org/relay", "2024-03-05")


@pytest.mark.parametrize("name", ["README.md", "stdin", ""])
def test_markdown_may_start_with_html(name):
    readme = '<div align="center"><img src="a.png"></div>\n\n# Spool\n\n```\nmake X=<dir>\n```\n'
    assert article.extract(readme.encode(), name=name)["text"] == readme


def test_a_piece_of_html_is_converted_whatever_its_code_holds():
    assert "<pre>" not in article.extract(f"<div>{PROSE}<pre>ls\n# all</pre></div>")["text"]


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("for %%i in (*.log)", r"for %\%i in (*.log)"),
        ("Open with &lt;!-- only", r"Open with \<!-- only"),
        ("ssh &lt;host&gt; if a &lt; b", r"ssh \<host> if a < b"),
        ("if [[ -f max_size ]]", r"if [\[ -f max_size ]]"),
        ("# apt update", r"\# apt update"),
        ("``` opens code", r"\``` opens code"),
        ("<code>%%i &lt;b&gt;</code>", "`%%i <b>`"),
    ],
)
def test_a_pages_text_stays_text_and_hides_nothing(given, written):
    text = comments.strip(text_of(f"<p>{given}</p><p>The end.</p>"))
    assert text.endswith(f"\n\n{written}\n\nThe end.")


def test_a_pipe_stays_in_its_cell():
    table = "<table><tr><th>a|b</th></tr><tr><td><code>ls | wc</code></td></tr></table>"
    assert "| a\\|b |\n| --- |\n| `ls \\| wc` |" in text_of(table)


@pytest.mark.parametrize(
    "body",
    [
        "<details><summary>Reset</summary>reboot</details>",
        "<aside>Reset</aside><aside>reboot</aside>",
        "<fieldset><legend>Reset</legend>reboot</fieldset>",
        "<button role=tab>Reset</button><button role=tab>reboot</button>",
    ],
)
def test_blocks_are_not_joined(body):
    assert "Reset\n\nreboot" in text_of(body)
