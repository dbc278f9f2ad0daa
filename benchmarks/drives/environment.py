"""Copy radar-hooks and the libraries that it needs into a folder, as the guest's site-packages.

They are taken from wherever this interpreter finds them, so an editable install works, and
PYTHONPATH selects another release.
"""

import compileall
import shutil
import sys
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

import radar_hooks


def needed(name: str, extras: set[str], found: set[str]) -> set[str]:
    for line in metadata.requires(name) or []:
        wanted = Requirement(line)
        marker = wanted.marker
        applies = not marker or any(marker.evaluate({"extra": one}) for one in {"", *extras})
        if applies and wanted.name not in found:
            found.add(wanted.name)
            needed(wanted.name, wanted.extras, found)
    return found


def main(target: Path) -> None:
    for name in {"radar-hooks"} | needed("radar-hooks", set(), set()):
        for file in metadata.files(name) or []:
            is_wanted = file.parts[0] != ".." and file.suffix != ".pth"
            if is_wanted and file.locate().exists():
                (target / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(file.locate(), target / file)
    shutil.copytree(radar_hooks.__path__[0], target / "radar_hooks", dirs_exist_ok=True)
    # Compiling in the guest would take minutes.
    compileall.compile_dir(target, quiet=2)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
