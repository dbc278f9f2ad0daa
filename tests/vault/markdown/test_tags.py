import pytest

from radar_hooks.vault.markdown.headers import tags


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#a, #b/c-d_e. #y1984 #1984 #2026-05", ["a", "b/c-d_e", "y1984", "2026-05"]),
        ("#✅done #काम #งานด่วน #👩‍💻 #️⃣", ["✅done", "काम", "งานด่วน", "👩‍💻"]),
        ("**#bold** _#slanted_ ==#marked== #cut…off", ["bold", "slanted", "marked", "cut"]),
        ("# Title #in-heading\n>#quoted\n\n|#cell|", ["in-heading", "quoted", "cell"]),
        ("C# a#b \\#escaped https://example.org/#part &#x27; ##twice", []),
        ("`a #code` ``b ` #code`` #real", ["real"]),
        ("```\n#fenced\n```\n\n    #indented\n\n#real", ["real"]),
        ("- item\n\n    #continued\n\t- #nested", ["continued", "nested"]),
        ("[[Note #part]] [[#part]] [a]( #part) [see #this](b)\n\n[c]: #part", ["this"]),
        ('<b style="color: #ff0000">#red</b> color:#fff #000000 #fff', ["red", "fff"]),
        ("<style>\na { color: #fff }\n</style>\n#real", ["real"]),
        ("$a #b$ costs $5 #cheap or $6\n$$\n #c\n$$\n$$ #d $$ #real", ["cheap", "real"]),
    ],
)
def test_tags_are_those_that_obsidian_counts(text, expected):
    assert tags.in_text(text.split("\n")) == expected
