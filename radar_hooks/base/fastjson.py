"""JSON through the interpreter's C module. `import json` pulls in `re` and `enum`, a third of a hook's time."""

from __future__ import annotations

from _json import encode_basestring_ascii, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]
else:
    Json = dict


class _Options:
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scan = make_scanner(_Options())  # type: ignore[arg-type]


def loads(text: str) -> Any:
    text = text.strip()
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
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{encode_basestring_ascii(k)}:{dumps(v)}" for k, v in value.items()]) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(dumps, value)) + "]"
    if value is None:
        return "null"
    if isinstance(value, int | float):
        return repr(value).lower()
    raise TypeError(f"{type(value).__name__} is not JSON")
