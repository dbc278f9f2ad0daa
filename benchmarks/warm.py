"""Times of hooks and commands against the floor, with the MCP server running and without it."""

import argparse
import json
import random
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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


@contextmanager
def mcp_server(home: harness.Home) -> Iterator[int]:
    argv = [harness.CLI, "mcp"]
    with subprocess.Popen(argv, env=home.env, cwd=home.folder, stdin=subprocess.PIPE) as server:
        time.sleep(_SETTLE_SECONDS)
        yield server.pid


def megabytes_below(pid: int) -> float:
    """Add up the proportional memory of the process's descendants."""
    total = 0.0
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            summary = Path(f"/proc/{child}/smaps_rollup").read_text()
            total += int(summary.partition("Pss:")[2].split()[0]) / 1024
            total += megabytes_below(int(child))
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path, help="its notes are repeated up to --notes")
    parser.add_argument("--notes", type=int, default=2000)
    parser.add_argument("--runs", type=int, default=20)
    args = parser.parse_args()
    texts = speed.read_texts(args.vault, args.notes)
    with harness.home() as home:
        vault = home.folder / "vault"
        speed.fill(vault, texts, args.notes)
        home.run("install", "--vault", vault, "--host", "claude")
        home.run("board", "add", *_CARD)
        print("cold", json.dumps(ratios(home, texts, args.runs)))
        with mcp_server(home) as server:
            prompt = actions(home, texts)["prompt"]
            for _ in range(args.runs):
                prompt()
            print(f"recall adds {megabytes_below(server):.0f} MB")
            print("warm", json.dumps(ratios(home, texts, args.runs)))
            print(f"with the commands {megabytes_below(server):.0f} MB")


if __name__ == "__main__":
    main()
