"""The files that an address may name: notes and their images, inside the vault."""

import base64
import os
import posixpath
from collections.abc import Iterator
from typing import TypedDict

from radar_hooks.core.errors import Refused
from radar_hooks.core.store import local
from radar_hooks.core.texts import at_desk
from radar_hooks.faces.desk.rendering import IMAGE_TYPES
from radar_hooks.index.fresh.recent_writes import is_reached_directly
from radar_hooks.vault.context import Context
from radar_hooks.vault.files import listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.names.attachments import Attachments

_MAX_IMAGE_BYTES = 10_000_000


class Image(TypedDict):
    base64: str
    type: str


def note_path(vault: Vault, given: str) -> str:
    """Return the path of a note, which need not exist."""
    if not listing.is_note(given):
        raise Refused(
            at_desk.NO_NOTE.instead_of(f"cannot show {given or 'that'}: it is no note", name=given),
            "Give the path of a note.",
        )
    return _checked(vault, given)


def _checked(vault: Vault, given: str) -> str:
    path = names.spelled(vault, names.relative(vault.root, given))
    if not is_reached_directly(vault, path):
        raise Refused(
            at_desk.SYMBOLIC_LINK.instead_of(
                f"cannot show {path}: symbolic links are not followed", path=path
            ),
            "Give the file's own path.",
        )
    if os.path.exists(vault.path(path)) and not os.path.isfile(vault.path(path)):
        raise Refused(
            at_desk.NO_NOTE.instead_of(f"cannot show {path}: it is no regular file", name=path),
            "Give the path of a note.",
        )
    return path


def image(context: Context, note: str, name: str) -> Image:
    """Find an image by its path or, as Obsidian does, by its name anywhere in the vault."""
    vault = context.vault
    media_type = IMAGE_TYPES.get(name.rpartition(".")[2].lower())
    if not media_type:
        raise Refused(f"cannot show {name}: the desk shows no such files")
    for place in _places(vault, note_path(vault, note), name):
        try:
            path = _checked(vault, place.lstrip("/"))
            with open(vault.path(path), "rb") as file:
                data = file.read(_MAX_IMAGE_BYTES + 1)
        except (Refused, FileNotFoundError, NotADirectoryError):
            continue
        if len(data) > _MAX_IMAGE_BYTES:
            raise Refused(f"cannot show {path}: it is over the limit of 10 MB")
        return {"base64": base64.b64encode(data).decode(), "type": media_type}
    raise Refused(f"there is no image {name} in the vault")


def _places(vault: Vault, note: str, name: str) -> Iterator[str]:
    """The usual folders come first, since they spare listing the whole vault."""
    for folder in _image_folders(vault, note):
        yield posixpath.join(folder, name)
    found = Attachments(vault).find(note, name)
    if found:
        yield found


def _image_folders(vault: Vault, note: str) -> list[str]:
    beside = posixpath.dirname(note)
    settings = local.read_json(vault.path(".obsidian/app.json"))
    chosen = str(settings.get("attachmentFolderPath", ""))
    if chosen.startswith("./"):
        chosen = posixpath.join(beside, chosen)
    return [beside, "", chosen]
