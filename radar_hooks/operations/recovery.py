"""Recognise the work of a try that was cut off after its write, but before its answer was kept.

Most operations can simply run again. These would refuse, because of what that try did.
"""

import contextlib
import posixpath
from typing import Any

from radar_hooks.base.errors import Refused
from radar_hooks.board import overview
from radar_hooks.markdown import dates, keys
from radar_hooks.vault import listing, names, write
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writer import Writer

Json = dict[str, Any]


def result_of(writer: Writer, operation: str, given: Json, tries: list[Json]) -> Json | None:
    """`tries` holds the signature of each earlier try."""
    with contextlib.suppress(Refused):
        if operation in ("board_claim", "board_release"):
            return _card(writer, operation, given["id"], tries)
        if operation == "revise":
            return _revised(writer.vault, given["note"], tries)
        if operation == "move":
            return _moved(writer.vault, given["note"], given["destination"])
    return None


def _receipt(vault: Vault, path: str) -> Json:
    return {"path": path, "sha256": write.sha256(write.read(vault, path) or b""), "changed": False}


def _card(writer: Writer, operation: str, name: str, tries: list[Json]) -> Json | None:
    for card in overview.load(writer.vault).cards:
        if card.id.lower() != name.lstrip("^").lower() or card.is_done:
            continue
        if operation == "board_release":
            done = not card.claims
        else:
            done = any((one["machine"], one["by"], one["at"]) in card.claims for one in tries)
        if done:
            receipt = _receipt(writer.vault, overview.path_of(writer.vault))
            return {**receipt, **overview.describe(card, writer.vault, writer.now)}
    return None


def _revised(vault: Vault, note: str, tries: list[Json]) -> Json | None:
    found = names.read_note(vault, names.resolve(vault, note))
    signature = found.header.values.get(keys.ours(found.header, "revised"))
    if not isinstance(signature, dict):
        return None
    signed = (signature.get("machine"), dates.moment(str(signature.get("at"))))
    if any(signed == (one["machine"], dates.moment(one["at"])) for one in tries):
        return _receipt(vault, found.path)
    return None


def _moved(vault: Vault, note: str, destination: str) -> Json | None:
    with contextlib.suppress(names.NoSuchNote):
        names.resolve(vault, note)
        return None
    source = names.with_suffix(names.relative(vault.root, note))
    if not listing.is_note(destination):
        destination = posixpath.join(destination, posixpath.basename(source))
    path = names.confined(vault, destination)
    if write.read(vault, path) is None:
        return None
    warning = (
        "the links that the move breaks were not listed; `radar-hooks janitor --dry-run` finds them"
    )
    return {**_receipt(vault, path), "from": source, "broken_links": [], "warnings": [warning]}
