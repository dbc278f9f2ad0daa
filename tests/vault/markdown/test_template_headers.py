import pytest

from radar_hooks.vault.markdown.headers import header, header_yaml
from radar_hooks.vault.writing import header_splice


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "value",
    [
        "{{date}}",
        "{{date:YYYY-MM-DD}}T{{time}}",
        "{{VALUE: Größe}} cm",
        '<% tp.date.now("DD: HH") %>',
        '<% done ? "a" : "b" %>',
    ],
)
def test_a_placeholder_is_text(value, newline):
    lines = ["---", f"Created: {value}", "<%* if (a) { -%>", "tags: [a, {{b}}]", "<%* } -%>", "---"]
    text = newline.join([*lines, ""])
    found = header.parse(text)
    assert not found.problem
    assert found.values == {"created": value, "tags": ["a", "{{b}}"]}
    assert header_yaml.as_written(text[found.start : found.end])["Created"] == value
    assert header_splice.set_key(text, newline, "created", "now") == text.replace(value, "now")


@pytest.mark.parametrize("line", ["tags: [a, b", "at: {{date", "at: a: b"])
def test_a_template_can_still_be_broken(line):
    assert header.parse(f"---\ncreated: {{{{date}}}}\n{line}\n---\n").problem
