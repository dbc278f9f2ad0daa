"""Put a pulled file in place as a write does, which keeps whatever an editor saves meanwhile.

The caller holds the file's lock.
"""

import contextlib
import os

from radar_hooks.vault.copies import recent, rescuing, versions
from radar_hooks.vault.copies.recent import Record
from radar_hooks.vault.copies.rescuing import Rescuer
from radar_hooks.vault.drive import access, sharing
from radar_hooks.vault.drive.lock import StillLocked
from radar_hooks.vault.files import listing
from radar_hooks.vault.writing import swapping


def replace(
    rescuer: Rescuer,
    old: bytes | None,
    new: bytes | None,
    is_draft: bool,
    still_locked: StillLocked,
) -> bool:
    """Return False if the file no longer holds `old`. None stands for no file."""
    vault = rescuer.vault
    path = rescuer.path
    rescuer.close_all()  # or the pulled text would pass for an editor's old buffer
    record = Record.for_write(rescuing.new_id(path), path, 1, old, new or b"")
    if new is None:
        return _remove(rescuer, record, old)
    if is_draft and old:  # git has no copy of it, and its editor may still be open
        versions.save(vault, path, old)
        record = record.with_lines(old, new, [])
    if not swapping.swap(rescuer, record, old, new, (), still_locked):
        return False
    rescuer.check_displaced(record)
    if recent.content(vault.path(path)) != new:
        return False
    if not is_draft:
        rescuer.close(record)
    return True


def _remove(rescuer: Rescuer, record: Record, old: bytes | None) -> bool:
    vault = rescuer.vault
    file = vault.path(record.path)
    if recent.content(file) != old:
        return False
    rescuing.make_folder(vault)
    sharing.create(record.file(vault, "json"), record.encoded(), access.for_copy(vault, file))
    # Under the temp file's name first, since `take` spares the note itself.
    os.rename(file, record.temp(vault))
    rescuer.take_temp(record.id, "old")
    rescuer.close(record)
    with contextlib.suppress(OSError):  # until one is not empty
        for folder in reversed(listing.folders_above(record.path)):
            os.rmdir(vault.path(folder))
    return not os.path.lexists(file)
