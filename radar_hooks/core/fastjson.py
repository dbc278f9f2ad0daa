"""JSON for the hooks. `import json` pulls in `re` and `enum`, a third of a hook's time.

The interpreter's C module is private and changes between versions, so `json` stands in whenever
it does not do what we expect.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Json = dict[str, Any]
else:
    Json = dict


class _Options:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def _refuse(value: object) -> None:
    raise TypeError(f"{type(value).__name__} is not JSON")


_scan: Callable[[str, int], tuple[Any, int]] | None
_encode: Callable[[object, int], Iterable[str]] | None
try:
    import _json

    _scan = _json.make_scanner(_Options())  # type: ignore[arg-type]
    _quote = _json.encode_basestring_ascii
    _encode = _json.make_encoder(None, _refuse, _quote, None, ":", ",", False, False, True)
except Exception:
    _scan = _encode = None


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
    if _encode is not None:
        try:
            return "".join(_encode(value, 0))
        except Exception:  # if the value is at fault, `json` says so too
            pass
    import json

    return json.dumps(value, separators=(",", ":"))
