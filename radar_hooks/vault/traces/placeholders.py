"""What iCloud leaves where it has removed a file or folder to save space.

Older systems leave `.NAME.icloud`. Newer ones leave a dataless file under the name itself. Reading
that waits for its download, or fails with EDEADLK (Apple's technote TN3150).
"""

import errno
import os
import sys

HAS_DATALESS_FILES = sys.platform == "darwin"
_SF_DATALESS = 0x40000000  # `stat` has it only from Python 3.13
REASON = "iCloud has removed it from this machine"
FIX = "Download it in the Finder, and choose Keep Downloaded for the vault."


def is_dataless(status: os.stat_result) -> bool:
    return HAS_DATALESS_FILES and bool(getattr(status, "st_flags", 0) & _SF_DATALESS)


def refused_download(error: OSError) -> bool:
    return HAS_DATALESS_FILES and error.errno == errno.EDEADLK


def stands_for(name: str) -> str:
    """Return the name that a placeholder stands for, or nothing for any other file."""
    if name.startswith(".") and name.endswith(".icloud"):
        return name[1 : -len(".icloud")]
    return ""


def is_evicted(path: str) -> bool:
    """Say whether a placeholder stands where this file, or a folder above it, should be."""
    while not os.path.lexists(path):
        folder, name = os.path.split(path)
        if not name:
            return False
        if os.path.lexists(os.path.join(folder, f".{name}.icloud")):
            return True
        path = folder
    return False


def is_for_folder(placeholder: str) -> bool:
    """Its property list names the type. Failing that, a name with an extension is a file's."""
    with open(placeholder, "rb") as file:
        data = file.read(4096)
    if b"NSURLFileResourceType" in data:
        return b"NSURLFileResourceTypeDirectory" in data
    extension = os.path.splitext(stands_for(os.path.basename(placeholder)))[1]
    return not (extension[1:2].isalpha() and extension[1:].isalnum())
