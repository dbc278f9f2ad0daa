"""Times of hooks and commands against the floor, cold and with kept workers."""

import argparse
import json
import random
import sys
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median

import harness
import speed

_FLOOR = [sys.executable, "-I", "-c", "import json, tantivy"]
_SETTLE_SECONDS = 3  # for background work, which would slow the floor down
_REFRESH_SECONDS = 1
_CARD = ("Rotate the keys", "--finding", "They are old.", "--done-when", "They are new.")


def actions(home: harness.Home, texts: list[str]) -> dict[str, Callable[[], tuple[float, str]]]:
    draw = random.Random(0)
    call = {"tool_name": "Bash", "tool_input": {"command": "make check"}}
    return {
        "prompt": lambda: home.hook(
            "UserPromptSubmit", prompt=speed.prompt_for(draw.choice(texts))
        ),
        "before tool": lambda: home.hook("PreToolUse", **call),
        "briefing": lambda: home.hook("SessionStart", source="startup"),
        "search": lambda: home.run("search", "git branch"),
        "append": lambda: home.run("append", "000/n000001.md", stdin=uuid.uuid4().hex[:8]),
        "add": lambda: home.run("add", uuid.uuid4().hex[:8], "--kind", "dated", stdin="Seen."),
    }


def ratios(home: harness.Home, texts: list[str], runs: int) -> dict[str, float]:
    found = {}
    for name, action in actions(home, texts).items():
        action()
        time.sleep(_SETTLE_SECONDS)
        floors = []
        times = []
        for _ in range(runs):
            floors.append(home.timed(_FLOOR)[0])
            times.append(action()[0])
            if name == "briefing":  # each starts a refresh, which would slow the next pair down
                time.sleep(_REFRESH_SECONDS)
        found[name] = round(median(times) / median(floors), 2)
    return found


def megabytes(home: harness.Home) -> float:
    """Add up the proportional memory of the home's processes."""
    total = 0.0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"HOME={home.folder}".encode() in (process / "environ").read_bytes().split(b"\0"):
                summary = (process / "smaps_rollup").read_text()
                total += int(summary.partition("Pss:")[2].split()[0]) / 1024
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path, help="its notes are repeated up to --notes")
    parser.add_argument("--notes", type=int, default=2000)
    parser.add_argument("--runs", type=int, default=20)
    args = parser.parse_args()
    texts = speed.read_texts(args.vault, args.notes)
    with harness.home() as home:
        home.env["RADAR_COLD"] = "1"
        vault = home.folder / "vault"
        speed.fill(vault, texts, args.notes)
        home.run("install", "--vault", vault, "--host", "claude")
        home.run("board", "add", *_CARD)
        print("cold", json.dumps(ratios(home, texts, args.runs)))
        del home.env["RADAR_COLD"]
        prompt = actions(home, texts)["prompt"]
        prompt()
        time.sleep(_SETTLE_SECONDS)
        for _ in range(args.runs):
            prompt()
        print(f"recall adds {megabytes(home):.0f} MB")
        print("warm", json.dumps(ratios(home, texts, args.runs)))
        print(f"with the commands {megabytes(home):.0f} MB")


if __name__ == "__main__":
    main()
