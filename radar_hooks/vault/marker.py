"""Tell a vault from an empty mount point, and read the settings that all its machines share."""

from __future__ import annotations

import os

from radar_hooks.base import local, settings
from radar_hooks.base.decoding import decode
from radar_hooks.base.errors import BadConfig, Unreachable, cause
from radar_hooks.base.fastjson import Json

FORMAT = 1
MARKER = ".radar/vault.toml"
SETTINGS: Json = {
    "language": "en",
    "inbox": "inbox",
    "board": "board.md",
    "ignore": [],
    "guard": [],
    "dated_days": 90,
    "claim_hours": 24,
    "idle_minutes": 10,
    "unsigned_notes": "person",
}
CHOICES: dict[str, tuple[str, ...]] = {"language": ("en", "de"), "unsigned_notes": ("person", "unverified")}


class Vault:
    """A vault that answered a moment ago."""

    def __init__(self, root: str, values: Json) -> None:
        self.root = root
        self.settings = complete(values, self.path(MARKER))

    def path(self, relative: str) -> str:
        return os.path.join(self.root, *relative.split("/"))


def complete(values: Json, where: str) -> Json:
    return settings.checked(values, {"format": FORMAT, **SETTINGS}, CHOICES, where)


def reach(root: str) -> Vault:
    path = os.path.join(root, ".radar", "vault.toml")
    try:
        data = local.read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        known = local.read_json(_landmarks_path(root)).get("notes", ())
        # Half of them must be there: one stray file in an empty mount point is no vault.
        needed, spare = (len(known) + 1) // 2, len(known) // 2
        for note in known:
            if os.path.exists(os.path.join(root, note)):
                needed -= 1
            else:
                spare -= 1
            if not needed:
                return Vault(root, {})
            if spare < 0:
                break
        why = "its marker and its notes are missing" if os.path.isdir(root) else "there is no such folder"
    except OSError as error:
        why = cause(error)
    else:
        return Vault(root, _parse(data, path))
    fix = "Mount the drive. If the vault has moved, run `radar-hooks install --vault FOLDER`."
    raise Unreachable(f"the vault {root} is unreachable: {why}", fix)


def remember_landmarks(root: str, notes: list[str]) -> None:
    """A few notes by which to know the vault where the marker cannot be written or does not sync."""
    if notes:
        local.write_json(_landmarks_path(root), {"notes": notes[:: len(notes) // 12 + 1]})


def _landmarks_path(root: str) -> str:
    return local.state_path(f"landmarks-{local.key(root)}.json")


def _parse(data: bytes, path: str) -> Json:
    """Parsed once per version of the file, which keeps tomllib off the prompt path."""
    cache = local.cache_path(f"settings-{local.key(path)}.json")
    known = local.read_json(cache)
    if known.get("source") == data.hex():
        return Json(known["values"])
    import tomllib

    try:
        parsed = tomllib.loads(decode(data).text)
    except ValueError as error:
        raise BadConfig(f"cannot read {path}: {error}", "Mend that line.") from error
    values = {name.lower(): value for name, value in parsed.items()}
    complete(values, path)
    try:
        local.write_json(cache, {"source": data.hex(), "values": values})
    except (OSError, TypeError):
        pass  # only slower next time
    return values
