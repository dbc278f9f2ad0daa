import json

from hypothesis import given
from hypothesis import strategies as st

from radar_hooks.core import fastjson

JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
)


@given(JSON)
def test_fast_json_agrees_with_json(value):
    assert json.loads(fastjson.dumps(value)) == value == fastjson.loads(json.dumps(value))
