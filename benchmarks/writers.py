"""16 processes make 800 appends to one note over two FUSE mounts. Five die holding the lock."""

import argparse
import json
import os
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import harness

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.contention import contend
from support.drive import Mount


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", nargs="*", type=Path, help="instead: an empty shared folder, then mounts of it"
    )
    parser.add_argument("--each", type=int, default=50)
    args = parser.parse_args()
    with harness.home() as home, ExitStack() as stack:
        os.environ.clear()
        os.environ.update(home.env)
        folder, *mounts = args.folders or [home.folder / "vault"]
        folder.mkdir(exist_ok=True)
        if any(folder.iterdir()):
            sys.exit(f"{folder} is not empty")
        for name in () if mounts else ("one", "two"):
            mount = Mount(folder, home.folder / name)
            stack.callback(mount.close)
            mounts.append(mount.path)
        started = time.monotonic()
        problems, acknowledged = contend(folder, mounts, processes=16, each=args.each, kills=5)
    print(
        json.dumps(
            {
                "acknowledged": acknowledged,
                "problems": problems,
                "seconds": round(time.monotonic() - started),
            }
        )
    )
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
