import json
import re

from hypothesis import given
from hypothesis import strategies as st

from radar_hooks.hosts import command
from radar_hooks.hosts.settings import json_splice

KEYS = st.sampled_from(["a", "b", "//c", 'd"'])
VALUES = st.recursive(
    st.sampled_from([None, 1, "x // y", "/*"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)
OBJECTS = st.dictionaries(KEYS, VALUES, max_size=4)


@given(
    OBJECTS,
    OBJECTS,
    st.sampled_from([None, 2, "\t"]),
    st.sampled_from(["", " // note", " /* , } */"]),
)
def test_any_value_can_be_reached(old, new, indent, comment):
    text = "// first\n" + json.dumps(old, indent=indent).replace("\n", f"{comment}\n") + " // last"
    result = json_splice.rewrite(text, new)
    assert json.loads(json_splice.without_comments(result)) == new
    assert result.startswith("// first\n")
    assert result.endswith(" // last")


@given(OBJECTS.filter(bool), VALUES, st.sampled_from(["", " // note"]))
def test_adding_and_removing_a_key_gives_the_same_text(old, value, comment):
    text = json.dumps(old, indent=2).replace("\n", f"{comment}\n")
    assert json_splice.rewrite(json_splice.rewrite(text, {**old, "new": value}), old) == text


def test_the_powershell_form_calls_a_quoted_program_and_exits_0():
    line = command.for_shell([r"C:\Program Files\O'Neil\python.exe", "-I"], windows=True)
    assert line == "try { & 'C:/Program Files/O''Neil/python.exe' '-I' } catch { }; exit 0"


def with_trailing_commas(value):
    text = json.dumps(value, indent=2)
    return re.sub(r"(?=\n *[\]}])", ", // last", text)


@given(OBJECTS, OBJECTS)
def test_any_value_can_be_reached_despite_trailing_commas(old, new):
    result = json_splice.without_comments(json_splice.rewrite(with_trailing_commas(old), new))
    assert json.loads(json_splice.without_trailing_commas(result)) == new


@given(OBJECTS.filter(bool), VALUES)
def test_trailing_commas_survive_adding_and_removing_a_key(old, value):
    text = with_trailing_commas(old)
    assert json_splice.rewrite(json_splice.rewrite(text, {**old, "new": value}), old) == text


def test_a_trailing_comma_on_one_line_survives_adding_and_removing_a_key():
    for text in ('{"a": 1,}', '{ "a": 1, }'):
        added = json_splice.rewrite(text, {"a": 1, "new": [2]})
        assert json_splice.rewrite(added, {"a": 1}) == text


def test_only_a_comma_after_a_member_is_a_trailing_one():
    assert json_splice.without_trailing_commas('[",]", [,], 1,]') == '[",]", [,], 1 ]'
