"""What two more vaults do to a warm prompt: its time, the right notes, and the needless lines."""

import argparse
import json
import time
from pathlib import Path
from statistics import median

import harness

_SETTLE_SECONDS = 3


def install(home: harness.Home, folders: list[Path]) -> None:
    home.run("install", "--vault", folders[0], "--host", "claude")
    home.run("config", "deadline_ms", 5000)  # so that a busy machine shows as time, not as silence
    file = home.folder / ".config/radar-hooks/config.json"
    config = json.loads(file.read_text())
    config["vaults"] = {}
    for one in folders[1:]:
        entry = {"folder": str(one), "real": str(one), "read_only": False, "projects": []}
        config["vaults"][one.name] = entry
    file.write_text(json.dumps(config))
    home.run("search", "anything")  # this builds each index
    home.hook("UserPromptSubmit", prompt="start the worker, please")


def compare(homes: list[harness.Home], asked: list[tuple[str, set[str]]]) -> dict[str, object]:
    """The homes take turns, and so does which of them goes first."""
    runs: list[list[tuple[float, str]]] = [[], []]
    for number, (prompt, _) in enumerate(asked):
        for place in (number % 2, 1 - number % 2):
            runs[place].append(homes[place].hook("UserPromptSubmit", prompt=prompt))
    right = [
        sum(any(f"- {name}:" in said for name in names) for (_, said), (_, names) in pairs)
        for pairs in (zip(own, asked, strict=True) for own in runs)
    ]
    return {
        "prompts": len(asked),
        "ms": [round(1000 * median(seconds for seconds, _ in own), 1) for own in runs],
        "ratio": round(median(three / one for (one, _), (three, _) in zip(*runs, strict=True)), 2),
        "answered": [sum(bool(said) for _, said in own) for own in runs],
        "lines": [sum(said.count("\n- ") for _, said in own) for own in runs],
        "right": right,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs=3, help="the questions are those of the first")
    parser.add_argument("--offtopic", type=Path, help="prompts that no note answers")
    parser.add_argument("--notes", type=int, default=2000)
    parser.add_argument("--prompts", type=int, default=100)
    args = parser.parse_args()
    sets = [harness.RetrievalSet.load(folder, args.prompts) for folder in args.sets]
    with harness.home() as one, harness.home() as three:
        folders = []
        for own in sets:
            needed = {name for _, names in own.questions for name in names}
            texts = [own.notes[name] for name in sorted(own.notes.keys() - needed)]
            own.notes = {name: own.notes[name] for name in needed}
            for number in range(args.notes - len(needed)):  # a small set is repeated
                own.notes[f"more{number:06}.md"] = texts[number % len(texts)]
            folders.append(own.write(one.folder / own.name))
        for folder in folders[1:]:
            three.run("install", "--vault", folder, "--host", "claude")  # this marks it as a vault
        install(one, folders[:1])
        install(three, folders)
        time.sleep(_SETTLE_SECONDS)
        print("Each pair is for one vault and for three.")
        print("questions", json.dumps(compare([one, three], sets[0].questions)))
        if args.offtopic:
            rows = harness.some(harness.rows(args.offtopic), args.prompts)
            print("offtopic", json.dumps(compare([one, three], [(r["text"], set()) for r in rows])))


if __name__ == "__main__":
    main()
