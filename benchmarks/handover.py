"""16 claims at once over two FUSE mounts for 50 rounds, and `sync` with 10,000 commits."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import harness

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.claims import race
from support.drive import Mount


def time_sync(home: harness.Home) -> None:
    repository = home.folder / "repository"
    subprocess.run(["git", "init", "-qb", "main", repository], check=True)
    script = "".join(
        f"commit refs/heads/main\ncommitter t <t@example.org> "
        f"{1_700_000_000 + n} +0000\ndata 5\n{n:05}\n"
        f"M 644 inline f{n % 200}\ndata 5\n{n:05}\n"
        for n in range(10_000)
    )
    subprocess.run(
        ["git", "fast-import", "--quiet"], input=script.encode(), cwd=repository, check=True
    )
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=repository, check=True)
    home.run("install", "--vault", home.folder / "notes", "--create", "--host", "claude")
    home.run("project", "add", repository)
    print(f"sync: first {home.run('sync')[0]:.2f} s, repeat {home.run('sync')[0]:.2f} s")


if __name__ == "__main__":
    with harness.home() as home, ExitStack() as stack:
        os.environ.clear()
        os.environ.update(home.env)
        time_sync(home)
        share = home.folder / "share"
        share.mkdir()
        mounts = [Mount(share, home.folder / name) for name in ("one", "two")]
        for mount in mounts:
            stack.callback(mount.close)
        won = race(share, [mount.path for mount in mounts], 16, 50)
        print(f"claims: one winner in {won} of 50 rounds")
