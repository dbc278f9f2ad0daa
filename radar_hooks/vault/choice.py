"""Which vault a command or a tool call is about, and how its result names that vault's notes."""

import os
import re
from collections.abc import Collection, Mapping
from typing import Any, TypeVar, cast

from radar_hooks.core import lazy_re
from radar_hooks.core.errors import Refused
from radar_hooks.vault.context import Context

R = TypeVar("R")

# In every command and tool, the arguments of these names hold notes.
NOTE_ARGUMENTS = ("note", "notes", "old", "by", "a", "b", "see", "target", "keep", "folders")
# In every result, a text under these keys may start with a note's path, as may a table's keys.
# tests/contract/test_added_vault.py fails for an argument or a key of which nobody has said either.
NOTE_KEYS = (
    *("path", "note", "notes", "delivered", "muted", "kept", "corrected", "retired", "like"),
    *("newer", "better_sourced", "summary", "captures", "without_topic", "paths"),
    *("from", "source", "reference", "skipped", "unclosed_comments", "check_first", "through"),
    *("repaired", "no_header", "broken_header", "repeated_headings", "broken_links", "secrets"),
    *("conflict_copies", "oldest", "report"),
)
_ABOUT_NOTE = lazy_re.compile(r"(?i)(?!git:|\w+://).*?\.(?:md|markdown)(?:$|[#: ])")


def usable(first: Context) -> list[Context]:
    """Return the vaults that the caller may use. A project's limit holds for agents only."""
    return first.vaults() if first.is_person else first.in_scope()


def in_reach(context: Context) -> list[str]:
    """Name the added vaults that the caller may use."""
    reached = usable(context.but(root=context.installed_root))
    return [one.vault_name for one in reached if one.vault_name]


def by_name(context: Context, name: str) -> Context:
    if name not in context.config["vaults"]:
        known = ", ".join(in_reach(context)) or "none"
        raise Refused(
            f"there is no added vault {name[:80]!r}",
            f"The added vaults are: {known}. The first vault has no name and is the default.",
        )
    return reachable(context.but(root=context.config["vaults"][name]["folder"]))


def may_use(context: Context) -> bool:
    return not context.vault_name or context.vault_name in in_reach(context)


def reachable(context: Context) -> Context:
    if not may_use(context):
        raise Refused(
            f"cannot use the vault `{context.vault_name}` here: it is limited to other projects",
            "Ask the person for what you need from it.",
        )
    return context


def choose(
    context: Context, name: str, arguments: Mapping[str, Any], following: Collection[str] = ()
) -> tuple[Context, dict[str, Any]]:
    """Return the one vault of a request, and its arguments without that vault's name.

    A plain note is the first vault's, unless `name` says otherwise. The arguments in `following`,
    such as a destination or an id, may name a vault too, but if plain they go with the notes.
    """
    if name:
        context = by_name(context, name)
    following = (*following, "source")
    meant = [context] if name else []
    plain = dict(arguments)
    for key, value in arguments.items():
        if key not in NOTE_ARGUMENTS and key not in following:
            continue
        for given in _texts(value):
            vault, _ = context.named(given)
            if given and (key in NOTE_ARGUMENTS or vault is not context):
                meant.append(vault)
    chosen = reachable(meant[0] if meant else context)
    for other in meant:
        _check_same(chosen, other)
    for key in (*NOTE_ARGUMENTS, *following):
        if key in plain:
            plain[key] = _without_vault(chosen, plain[key])
    return chosen, plain


def _texts(value: object) -> list[str]:
    if isinstance(value, str):
        return [value]
    if isinstance(value, list | tuple | dict):
        return list(value)
    return []


def _without_vault(context: Context, value: Any) -> Any:
    if isinstance(value, str):
        return own(context, value)
    if isinstance(value, dict):
        return {own(context, note): own(context, place) for note, place in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(own(context, one) for one in value)
    return value


def own(context: Context, given: str) -> str:
    """Return a name as this vault spells it, and refuse one that points into another."""
    vault, rest = context.named(given)
    _check_same(context, vault)
    return rest


def check_file(context: Context, file: str) -> None:
    """Refuse a file of another vault, under the name given and behind its links."""
    if context.config["vaults"]:
        own(context, os.path.abspath(file))
        own(context, os.path.realpath(file))


def _check_same(one: Context, other: Context) -> None:
    if one.root == other.root:
        return
    name = one.vault_name or other.vault_name
    raise Refused(
        f"nothing was done: this would join {title(one)} and {title(other)}",
        "No vault gets the notes of another, or their names. "
        f"To work in `{name}` alone, choose it as the vault or start each note with `{name}:`.",
    )


def title(context: Context) -> str:
    if context.vault_name:
        return f"the vault `{context.vault_name}`"
    return "the first vault"


def with_full_names(context: Context, result: R) -> R:
    """Return the result with its notes named so that any later command finds them."""
    if not context.vault_name:
        return result
    return cast(R, _renamed(context, result, ""))


def _renamed(context: Context, value: object, key: str) -> object:
    if isinstance(value, dict):
        return _renamed_record(context, value, key)
    if isinstance(value, list):
        return [_renamed(context, inner, key) for inner in value]
    if key in NOTE_KEYS and isinstance(value, str) and _ABOUT_NOTE.match(value):
        vault, _ = context.named(value)
        if vault is context:  # it has no vault's name yet
            return context.full_name(value)
    return value


def _renamed_record(context: Context, record: dict[str, Any], key: str) -> dict[Any, object]:
    renamed = {
        _renamed(context, name, key): _renamed(context, inner, name)
        for name, inner in record.items()
    }
    if "lane" in record or "notes" in record or key == "conflicts":  # a card or a review item
        for name in ("id", "decision"):
            if record.get(name) and isinstance(record[name], str):
                renamed[name] = context.full_name(record[name])
    if record.get("warnings") and record.get("path"):  # they may advise a command for this note
        bare = re.compile(rf"(?<![\w/:.-]){re.escape(record['path'])}(?!\w)")
        renamed["warnings"] = [
            bare.sub(lambda _: str(renamed["path"]), warning) for warning in record["warnings"]
        ]
    return renamed
