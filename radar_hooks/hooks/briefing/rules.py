"""The standing rules that a conversation is given. `knowledge/catalog/rules.py` works them out."""

from __future__ import annotations

import os

from radar_hooks.core import projects, text
from radar_hooks.core.errors import RadarError
from radar_hooks.core.store import kinds, local
from radar_hooks.core.texts import openings
from radar_hooks.core.texts import session_start as texts
from radar_hooks.hooks import across
from radar_hooks.hooks.briefing.basics import SEPARATOR
from radar_hooks.hooks.briefing.briefing import SLOW_IMPORTS
from radar_hooks.index import flags
from radar_hooks.vault import muted, scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from radar_hooks.index.records import Rule
    from radar_hooks.vault.context import Context
    from radar_hooks.vault.marker import Vault

MAX_RULE_BYTES = 600
MAX_BYTES = 1600  # of all rules in one conversation, with their paths and flags
_MOST_NAMED = 3
_LONGEST_NAMES = 240


def lines(by_vault: dict[Context, dict[str, Rule]]) -> list[str]:
    """Take each vault's rules in force. All share one limit, and the earlier vault goes first."""
    given: list[str] = []
    left_out: list[str] = []
    for context, rules in by_vault.items():
        vault = context.vault
        named = {
            context.full_name(path): rule
            for path, rule in rules.items()
            if not scope.hides(vault, path, rule["facts"])
        }
        if named:
            room = MAX_BYTES - sum(map(text.size, given))
            own, surplus = fit(vault, named, context.project_names or [context.folder], room)
            given += own
            left_out += surplus
    if not given and not left_out:
        return []
    language = _language(by_vault)
    if given:
        given.insert(0, texts.STANDING.say(language, count=len(given)))
    if left_out:
        some = text.one_line(", ".join(left_out[:_MOST_NAMED]), _LONGEST_NAMES)
        given.append(texts.STANDING_LEFT_OUT.say(language, count=len(left_out), paths=some))
    return given


def again(by_vault: dict[Context, dict[str, Rule]]) -> list[str]:
    """Return them as one block, if there are any. It opens as a briefing does."""
    found = lines(by_vault)
    if not found:
        return []
    opening = openings.BRIEFING.say(_language(by_vault), root=across.places(by_vault), count="")
    return [SEPARATOR.join([opening, *found])]


def _language(by_vault: dict[Context, dict[str, Rule]]) -> str:
    return next(iter(by_vault)).vault.settings["language"]


def in_force(vault: Vault, unindexed: Sequence[str] = ()) -> dict[str, Rule]:
    known: dict[str, Rule] = local.read_json(kinds.RULES.path(vault.root))
    paths = {*known, *[path for path in unindexed if _may_be_rule(vault, path)]}
    if not paths:
        return {}
    found = {}
    for path in sorted(paths - muted.paths(vault)):
        rule = _as_it_is_now(vault, path, known.get(path))
        if rule and rule["is_vouched"]:
            found[path] = rule
    return found


def _may_be_rule(vault: Vault, path: str) -> bool:
    try:
        return b"always" in local.read_bytes(vault.path(path)).lower()
    except OSError:
        return False


def _as_it_is_now(vault: Vault, path: str, known: Rule | None) -> Rule | None:
    try:
        status = os.stat(vault.path(path))
    except FileNotFoundError:
        return None
    file = [status.st_size, status.st_mtime_ns]
    if known and known["file"] == file and known["settings"] == repr(vault.settings):
        return known
    with SLOW_IMPORTS:
        from radar_hooks.knowledge.catalog import rules
    try:
        return rules.read(vault, path)
    except RadarError:
        return None  # it is no longer text


def fit(
    vault: Vault, rules: dict[str, Rule], names: list[str], room: int = MAX_BYTES
) -> tuple[list[str], list[str]]:
    """Return the lines for a project of these names, and the rules that are left out.

    Half a rule could say the opposite of the whole, so none is cut.
    """
    own = [path for path in rules if projects.overlap(rules[path]["projects"], names)]
    general = [path for path in rules if not rules[path]["projects"]]
    given = []
    left_out = []
    for path in own + general:
        rule = rules[path]
        doubts = flags.for_line(vault, rule["facts"], rule["relations"])
        line = text.one_line(f"{rule['text']} [{'; '.join([path, *doubts.values()])}]")
        if 0 < text.size(rule["text"]) <= MAX_RULE_BYTES and text.size(line) <= room:
            given.append(line)
            room -= text.size(line)
        else:
            left_out.append(path)
    return given, left_out
