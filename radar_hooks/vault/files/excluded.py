"""Which notes the editor keeps out of its own search. They are indexed, but not recalled."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import cause
from radar_hooks.core.folding import compose
from radar_hooks.core.store import local
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.traces import placeholders

# Obsidian's filters, by the file that they come from.
Filters = dict[str, list[str]]

_APP = ".obsidian/app.json"
KEYS = {
    _APP: "userIgnoreFilters",
    ".obsidian/templates.json": "folder",
    ".obsidian/plugins/templater-obsidian/data.json": "templates_folder",
}
_ALWAYS = r"(^|/)(node_modules|logseq/bak|logseq/version-files)/"
_NAMED_GROUP = re.compile(r"\(\?<(?![=!])")


class EditorSettings(NamedTuple):
    filters: Filters
    problems: list[str]  # whole sentences


def read(vault: Vault, last: Filters) -> EditorSettings:
    """A file that cannot be read never widens what is shown: its `last` filters hold."""
    found = EditorSettings({}, [])
    for file in KEYS:
        try:
            filters = _filters_in(vault, file)
        except (OSError, ValueError, RecursionError) as error:
            filters = last.get(file, [])
            problem = f"Cannot read {file}: {cause(error)}."
            if filters:
                problem += " What it last excluded stays excluded."
            found.problems.append(problem)
        found.filters[file] = []
        for entry in filters:
            try:
                _pattern(entry)
            except (re.error, OverflowError) as error:
                found.problems.append(f"The filter {entry} in {file} excludes nothing: {error}.")
            else:
                found.filters[file].append(entry)
    return found


def as_settings(file: str, filters: list[str]) -> str:
    """Return the text of a settings file that holds these filters and nothing else."""
    return json.dumps({KEYS[file]: filters if file == _APP else filters[0]})


def rule(filters: Filters) -> Callable[[str], bool]:
    patterns = [re.compile(_ALWAYS, re.IGNORECASE)]
    for entries in filters.values():
        patterns += map(_pattern, entries)

    def is_excluded(path: str) -> bool:
        composed = compose(path)
        return any(pattern.search(composed) for pattern in patterns)

    return is_excluded


def _pattern(entry: str) -> re.Pattern[str]:
    """Like Obsidian, ignore case, and take all but a /regex/ for the start of a path."""
    entry = compose(entry)
    if len(entry) > 2 and entry.startswith("/") and entry.endswith("/"):
        in_python = _NAMED_GROUP.sub("(?P<", entry[1:-1])
        return re.compile(in_python, re.IGNORECASE)
    return re.compile("^" + re.escape(entry), re.IGNORECASE)


def _filters_in(vault: Vault, file: str) -> list[str]:
    key = KEYS[file]
    value = _settings_in(vault.path(file)).get(key)
    if value is None:
        return []
    if file == _APP:
        if not isinstance(value, list) or not all(isinstance(entry, str) for entry in value):
            raise ValueError(f"`{key}` is not a list of texts")
        return [entry.strip() for entry in value if entry.strip()]
    if not isinstance(value, str):
        raise ValueError(f"`{key}` is not text")
    folder = value.strip().replace("\\", "/").removeprefix("./").strip("/")
    if not folder:
        return []  # no folder is chosen
    return [f"{folder}/"]


def _settings_in(path: str) -> dict[str, object]:
    try:
        data = local.read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        if placeholders.is_evicted(path):
            raise ValueError(placeholders.REASON) from None
        return {}
    try:
        settings = json.loads(data)
    except UnicodeDecodeError:
        settings = json.loads(decode(data).text)
    if not isinstance(settings, dict):
        raise ValueError("it holds no JSON object")
    return settings
