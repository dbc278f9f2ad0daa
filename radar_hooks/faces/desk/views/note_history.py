"""A note's earlier versions, and how one differs from the note as it is now."""

import os
from typing import TypedDict

from radar_hooks.core.errors import Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.core.store import local
from radar_hooks.core.texts import at_desk
from radar_hooks.faces.desk.views import note_files
from radar_hooks.faces.desk.views.line_difference import Line, difference
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies import versions
from radar_hooks.vault.markdown import comments
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import write


class Version(TypedDict):
    id: str
    saved: float
    rescued: bool


class Comparison(TypedDict):
    path: str
    title: str
    sha256: str  # of the note as it is now; empty if it is gone
    history: list[Version]
    version: Version
    is_present: bool  # the note is this version, byte for byte
    lines: list[Line]  # what restoring the version would do
    is_cut: bool


def history(vault: Vault, path: str) -> list[Version]:
    """Return the versions, newest first. Unlike the command, this settles no interrupted write."""
    found: dict[str, Version] = {}  # a text that was kept twice is listed once
    for version in reversed(versions.history(vault, path)):
        saved = os.stat(vault.path(version.path)).st_mtime
        listed = found.setdefault(version.sha, Version(id=version.sha, saved=saved, rescued=False))
        if version.rescued:
            listed["rescued"] = True
    return list(found.values())


def kept_version(context: Context, path: str, sha256: str) -> str:
    """Return the id of the version with this checksum, or "" if none is kept."""
    for version in versions.history(context.vault, path):
        if sha256.startswith(version.sha):
            return version.sha
    return ""


def compare(context: Context, given: str, version_id: str) -> Comparison:
    vault = context.vault
    path = note_files.note_path(vault, given)
    files = {version.sha: version.path for version in versions.history(vault, path)}
    if version_id not in files:
        raise Refused(
            at_desk.NO_VERSION.instead_of(f"{path} has no version {version_id}", path=path),
            f"The last {versions.KEPT} are kept.",
        )
    earlier = names.parse_note(path, local.read_bytes(vault.path(files[version_id])))
    data = write.read(vault, path)
    title = earlier.title
    sha256 = ""
    present_text = ""
    if data is not None:
        sha256 = write.sha256(data)
        try:
            present = names.parse_note(path, data)
        except Refused:  # a damaged note is what one restores
            present_text = ""
        else:
            title = present.title
            present_text = present.text
    listed = history(vault, path)
    found = difference(_shown_lines(present_text), _shown_lines(earlier.text))
    return {
        "path": path,
        "title": secrets.mask(title),
        "sha256": sha256,
        "history": listed,
        "version": next(version for version in listed if version["id"] == version_id),
        "is_present": data == earlier.data,
        "lines": found.lines,
        "is_cut": found.is_cut,
    }


def _shown_lines(text: str) -> list[str]:
    return comments.MARK.sub("", secrets.mask(text)).splitlines()
