import random
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from radar_hooks.vault.markdown import links


@pytest.mark.parametrize(
    ("text", "style", "target", "fragment", "written"),
    [
        ("[[Node.js]]", "wiki", "Node.js", "", "Node.js"),
        ("![[ a/b #H|c]]", "wiki", "a/b", "H", "a/b"),
        ("| [[a#^x1\\|b]] |", "wiki", "a", "^x1", "a"),
        ("[[Plan [old]]]", "wiki", "Plan [old]", "", "Plan [old]"),
        ("[[Ada]](1815)", "wiki", "Ada", "", "Ada"),
        ("%% [[x]] %% `[[y]]` [[z]]", "wiki", "z", "", "z"),
        ("- a\n\n    - [[b]]", "wiki", "b", "", "b"),
        ("[[1]](a.md)", "inline", "a.md", "", "a.md"),
        ("[a](R%20(b).md#c%20d 'e')", "inline", "R (b).md", "c d", "R%20(b).md"),
        ("> [a\n> b](<c d.md>)", "inline", "c d.md", "", "c d.md"),
        ("[a][B]\r\n\r\n[b]: c\\_d.md\r\n[unused]: e.md", "reference", "c_d.md", "", "c\\_d.md"),
        ("a[^1]\n\n[^1]: [[b]]", "wiki", "b", "", "b"),
    ],
)
def test_a_link_has_its_style_and_span(text, style, target, fragment, written):
    lines = text.split("\n")
    (link,) = links.read(lines)
    assert (link.style, link.target, link.fragment) == (style, target, fragment)
    assert lines[link.line][link.start : link.end] == written


def destinations(tokens):
    for token in tokens:
        if token.type in ("link_open", "image") and token.markup != "autolink":
            address = token.attrs.get("href", token.attrs.get("src"))
            yield unquote(address.partition("#")[0])
        yield from destinations(token.children or [])


def generated(chance):
    def destination():
        name = f"n{chance.randrange(1000)}"
        form = chance.choice(
            [
                "@.md",
                "a/@.v2.md#h",
                "@(b).md",
                "<@ b.md>",
                "@%20ä",
                "@\\).md",
                "@(",
                "@ b",
                "@&amp;",
            ]
        )
        return form.replace("@", name) + chance.choice(["", "", ' "t"', " 't)'", " (t)", ' "t'])

    def piece():
        form = chance.choice(
            [
                *("[a](@)", "![a](@)", "[a [b] c](@)", "[a\nb](@)", "[![a](i.png)](@)", "\\[a](@)"),
                *("`[a](@)`", "`` ` [a](@)``", "[a `]` b](@)", "[a [b](x.md) c](@)", "[a] (@)"),
                *("[a][One]", "[two][]", "[one]", "[a][none]", "word", "] ", "<https://x.org/[a]>"),
            ]
        )
        return form.replace("@", destination())

    def block():
        text = " ".join(piece() for _ in range(chance.randint(1, 4)))
        one_line = text.replace("\n", " ")
        return chance.choice(
            [
                *(text, f"> {text}", f"- {text}\n- {piece()}", f"## {one_line}"),
                *(f"```\n{text}\n```", f"text\n\n    {one_line}"),
                *(f"[one]: {destination()}", f"[Two]:\n  {destination()}"),
            ]
        )

    return "\n\n".join(block() for _ in range(chance.randint(1, 5)))


def test_generated_text_has_the_links_that_markdown_it_finds():
    chance = random.Random(1)
    parser = MarkdownIt()
    compared = 0
    for _ in range(500):
        text = generated(chance)
        expected = set(destinations(parser.parse(text)))
        assert {link.target for link in links.read(text.split("\n"))} == expected, text
        compared += len(expected)
    assert compared > 500
