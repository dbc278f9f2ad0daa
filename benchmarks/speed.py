"""Whole-process times of the hooks on a copied vault, beside an interpreter that only imports."""

import argparse
import itertools
import json
import random
import resource
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median, quantiles

import harness

from radar_hooks.runtime import client

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.drive import Mount

_TOOL_EVENTS = ("PreToolUse", "PostToolUse")


def read_texts(vault: Path, most: int) -> list[str]:
    files = [path for path in sorted(vault.rglob("*.md")) if path.stat().st_size < 20_000]
    if not files:
        sys.exit(f"{vault} has no notes")
    return [path.read_text(encoding="utf-8", errors="replace") for path in files[:most]]


def prompt_for(text: str) -> str:
    return "any idea? " + " ".join(text.split()[1:25])


def fill(vault: Path, texts: list[str], count: int) -> None:
    for number, text in zip(range(count), itertools.cycle(texts)):
        path = vault / f"{number // 500:03}" / f"n{number:06}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\nCopy {number}.\n", encoding="utf-8")


def measure(
    home: harness.Home, vault: Path, prompts: list[str], options: list[str]
) -> dict[str, float]:
    install = home.run("install", "--vault", vault, "--host", "claude", *options)[0]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    refresh = home.run("index")[0]
    floors, runs = [], []
    for prompt in prompts:
        floors.append(home.timed([sys.executable, "-I", "-c", "import json, tantivy"])[0])
        runs.append(home.hook("UserPromptSubmit", prompt=prompt))
    times = [seconds for seconds, _ in runs]
    call = {
        "tool_name": "Bash",
        "tool_input": {"command": "cd src && grep -rn TODO . | tee todo.md; rm -rf build"},
    }
    rounds = [
        (
            home.timed([sys.executable, "-I", "-c", "import json"])[0],
            *(home.hook(e, **call)[0] for e in _TOOL_EVENTS),
        )
        for _ in prompts
    ]
    bare, before, after = map(median, zip(*rounds, strict=True))
    return _helper(home) | {
        "guard/json": before / bare,
        "read_back/json": after / bare,
        "hook/floor": median(times) / median(floors),
        "p50_ms": median(times) * 1000,
        "p95_ms": quantiles(times, n=20)[-1] * 1000,
        "answered": mean(bool(context) for _, context in runs),
        "install_s": install,
        "install_mb": peak,
        "refresh_s": refresh,
    }


def _helper(home: harness.Home) -> dict[str, float]:
    """With recall by meaning: how often it answered, and its memory."""
    files = [file for file in home.folder.glob(".local/**/runtime/meaning-*") if not file.suffix]
    if not files:
        return {}
    status = Path(f"/proc/{client.read_address(str(files[0]))['pid']}/status").read_text()
    now, peak = (int(status.partition(name)[2].split()[0]) / 1024 for name in ("VmRSS:", "VmHWM:"))
    modes = json.loads(home.run("log", "--json")[1])["modes"]
    return {
        "semantic": modes.get("semantic", 0) / sum(modes.values()),
        "helper_mb": now,
        "helper_peak_mb": peak,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path, help="its notes are repeated up to --notes")
    parser.add_argument("--notes", type=int, default=2000)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument(
        "--drive-ms", type=float, help="put the vault behind FUSE, with this delay per operation"
    )
    parser.add_argument("--install-option", action="append", default=[])
    args = parser.parse_args()
    texts = read_texts(args.vault, args.notes)
    prompts = [prompt_for(text) for text in random.Random(0).choices(texts, k=args.runs)]
    with harness.home() as home, ExitStack() as stack:
        vault = home.folder / "vault"
        fill(vault, texts, args.notes)
        if args.drive_ms is not None:
            mount = Mount(vault, home.folder / "drive", args.drive_ms / 1000)
            stack.callback(mount.close)
            vault = mount.path
        figures = measure(home, vault, prompts, args.install_option)
    print(
        json.dumps(
            {"notes": args.notes} | {name: round(value, 2) for name, value in figures.items()}
        )
    )


if __name__ == "__main__":
    main()
