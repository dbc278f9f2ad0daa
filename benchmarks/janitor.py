"""Triple a heading in 21 notes of a vault's copy. The janitor must restore those, and no more."""

import json
import random
import re
import shutil
import sys
from pathlib import Path

import harness


def contents(vault: Path, pattern: str) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in vault.rglob(pattern) if path.is_file()}


if __name__ == "__main__":
    with harness.home() as home:
        vault = Path(shutil.copytree(sys.argv[1], home.folder / "vault"))
        original = contents(vault, "*.md")
        for number, path in enumerate(
            random.Random(0).sample(sorted(p for p in original if original[p][:2] == b"# "), 21)
        ):
            path.write_bytes(
                re.sub(rb"\A.*\n\n" if number % 2 else rb"\A.*\n", rb"\g<0>" * 3, original[path])
            )
        home.run("install", "--vault", vault, "--host", "claude")
        first, said = home.run("janitor", "--json")
        after = contents(vault, "*")
        second = home.run("janitor")[0]
        differing = sum(after[path] != data for path, data in original.items())
        repaired = len(json.loads(said)["repaired"])
        unchanged = contents(vault, "*") == after
        print(f"{repaired} repaired, {differing} of {len(original)} differ from the original")
        print(f"first run {first:.1f} s; second {second:.1f} s, changed nothing: {unchanged}")
