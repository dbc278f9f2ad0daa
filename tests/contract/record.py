"""Write the files in `released/`, given the first release's installed command (commit e211f77).

Example, in `tests/`: python -m contract.record /path/to/release/bin/radar-hooks
"""

import json
import sys
import tempfile
from pathlib import Path

from contract import outside, tour
from contract.promises import RELEASED


def record(cli, folder):
    machine = outside.new_machine(folder / "home", "alpha", cli)
    surfaces = tour.take(machine, folder / "vault")
    surfaces["commands"] = outside.command_tree(machine)
    for name, surface in surfaces.items():
        (RELEASED / f"{name}.json").write_text(json.dumps(surface, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(sys.argv[1]).absolute(), Path(scratch).resolve())
