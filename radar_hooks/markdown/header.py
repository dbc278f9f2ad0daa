"""Read a note's YAML header. Scalars stay strings, and a broken header gives up what it can."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

MAX_CHARS = 200_000
_MAX_DEPTH = 20
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_BLOCK = re.compile(
    r"\A(?:[ \t]*(?:\r\n|\r|\n))*---[ \t]*(?:\r\n|\r|\n)(.*?)(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n|\r|\n|\Z)",
    re.DOTALL,
)
KEY_LINE = re.compile(r"^([^\W\d][\w -]{0,60}?)[ \t]*:(?:[ \t]+(.*?))?[ \t]*$")


class Handler(YAMLHandler):
    """Keeps `no`, `1.10` and `12:30` as written, and refuses aliases, which can blow 300 bytes up to 28 MB."""

    def load(self, fm: str, **kwargs: object) -> Any:
        depth = 0
        for event in yaml.parse(fm, Loader=LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
                event, yaml.CollectionEndEvent
            )
            if isinstance(event, yaml.AliasEvent):
                raise yaml.YAMLError("YAML aliases are not allowed")
            if depth > _MAX_DEPTH:
                raise yaml.YAMLError("it is nested too deeply")
        return yaml.load(fm, Loader=LOADER)


@dataclass
class Header:
    values: dict[str, Any] = field(default_factory=dict)  # by lower-case key
    start: int = 0  # offsets of the YAML between the fences
    end: int = 0
    body_start: int = 0  # 0 without a header
    problem: str = ""

    def text(self, *keys: str) -> str:
        """The first of these keys that holds text."""
        found = (self.values.get(key) for key in keys)
        return next(
            (value.strip() for value in found if isinstance(value, str) and value.strip()), ""
        )

    def texts(self, *keys: str) -> list[str]:
        """All entries under these keys, whether written as a list or with commas."""
        entries = []
        for key in keys:
            value = self.values.get(key, [])
            entries += value.split(",") if isinstance(value, str) else flatten(value)
        return [entry.strip() for entry in entries if entry.strip()]

    def mappings(self, key: str) -> list[dict[str, Any]]:
        value = self.values.get(key)
        items = value if isinstance(value, list) else [value]
        return [{k.lower(): v for k, v in item.items()} for item in items if isinstance(item, dict)]


def flatten(value: Any) -> list[str]:
    if not isinstance(value, dict | list | tuple):
        return [value] if isinstance(value, str) else []
    return [
        text
        for item in (value.values() if isinstance(value, dict) else value)
        for text in flatten(item)
    ]


def parse(text: str) -> Header:
    block = _BLOCK.match(text[:MAX_CHARS])
    if not block:
        lines = text[:400].splitlines()
        unclosed = len(lines) > 1 and lines[0].strip() == "---" and KEY_LINE.match(lines[1])
        if unclosed:
            return Header(
                _salvage(text[:2000].split("\n\n")[0]), problem="the closing --- is missing"
            )
        return Header()
    header = Header({}, block.start(1), block.end(1), block.end())
    try:
        loaded = Handler().load(block[1])
    except (yaml.YAMLError, UnicodeError) as error:
        header.values = _salvage(block[1])
        mark = getattr(error, "problem_mark", None)
        place = f" in line {text.count(chr(10), 0, header.start) + mark.line + 1}" if mark else ""
        header.problem = f"{getattr(error, 'problem', None) or str(error).splitlines()[0]}{place}"
        return header if header.values else Header()
    if isinstance(loaded, dict):
        header.values = {key.lower(): value for key, value in loaded.items()}
    elif loaded or re.search(r"^#.*\n\s*\n|^\s*\n#", block[1]):
        return Header()  # prose between two rules
    return header


def _salvage(block: str) -> dict[str, Any]:
    """Read key by key, so that one bad line costs only itself."""
    values: dict[str, Any] = {}
    for part in re.split(r"\n(?=[^\s-])", block.replace("\r\n", "\n").replace("\t", "  ")):
        if line := KEY_LINE.match(part.split("\n", 1)[0]):
            try:
                (values[line[1].lower()],) = Handler().load(part).values()
            except (yaml.YAMLError, ValueError, AttributeError):
                values[line[1].lower()] = (line[2] or "").strip("\"'")
    return values
