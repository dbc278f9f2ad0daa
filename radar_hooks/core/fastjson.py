"""JSON for the hooks. `import json` pulls in `re` and `enum`, a third of a hook's time.

The interpreter's C module is private and changes between versions, so `json` stands in whenever
it does not do what we expect.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Json = dict[str, Any]
else:
    Json = dict


class _Options:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scan: Callable[[str, int], tuple[Any, int]] | None
_quote: Callable[[str], str]
try:
    import _json

    _scan = _json.make_scanner(_Options())  # type: ignore[arg-type]
    _quote = _json.encode_basestring_ascii
except Exception:
    import json

    _scan = None
    _quote = json.dumps


def loads(text: str) -> Any:
    text = text.strip()
    if _scan is not None:
        try:
            value, end = _scan(text, 0)
            if end == len(text):
                return value
        except Exception:  # the scanner cannot word its errors without the json package
            pass
    import json

    return json.loads(text)


def dumps(value: object) -> str:
    if isinstance(value, str):
        return _quote(value)
    if isinstance(value, dict):
        members = [f"{_quote(key)}:{dumps(item)}" for key, item in value.items()]
        return "{" + ",".join(members) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(dumps, value)) + "]"
    if value is None:
        return "null"
    if isinstance(value, int | float):
        return repr(value).lower()
    raise TypeError(f"{type(value).__name__} is not JSON")
