"""How often a failed command finds its note, with the threshold chosen on the other sets.

    python benchmarks/traps.py SET_FOLDER SET_FOLDER ...

A set has `notes.jsonl` and `traps.jsonl` with `path` and `text`, and `failures.jsonl` with
`command`, `error` and the `helpful` paths. Each may be gzipped.

found   the share of failures with a helpful note for which one is returned
noise   the share of failures without one for which any note is returned
"""

import argparse
import os
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from harness import home, rows

from radar_hooks.index import store
from radar_hooks.index.traps import traps
from radar_hooks.index.traps.quotes import Failure
from radar_hooks.knowledge.catalog import index
from radar_hooks.vault.context import Context

MAX_NOISE = 0.05
THRESHOLDS = [tenths / 10 for tenths in range(5, 100)]


@dataclass
class Scores:
    """For each failure, the threshold up to which it counts as found, or as noise."""

    name: str
    helpful: list[float]
    others: list[float]

    def at(self, threshold: float) -> tuple[float, float]:
        found = mean(score >= threshold for score in self.helpful)
        return found, mean(score >= threshold for score in self.others)


def measure(folder: Path, vault: Path) -> Scores:
    notes = rows(folder / "notes.jsonl") + rows(folder / "traps.jsonl")
    for note in [*notes, {"path": ".radar/vault.toml", "text": "format = 1\n"}]:
        file = vault / note["path"]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(note["text"], encoding="utf-8")
    index.index(Context.of(vault))
    opened = store.Index(str(vault))
    scores = Scores(folder.name, [], [])
    failures = rows(folder / "failures.jsonl")
    started = time.process_time()
    for row in failures:
        failure = Failure(opened, row["command"], row["error"])
        quotes = traps.quotes(opened, failure)[: traps.MAX_NOTES]
        if row["helpful"]:
            right = [quote.score for quote in quotes if quote.section.path in row["helpful"]]
            scores.helpful.append(max(right, default=0))
        else:
            scores.others.append(max([quote.score for quote in quotes], default=0))
    each = (time.process_time() - started) / len(failures)
    print(f"{folder.name}: {len(failures)} failures, {1000 * each:.0f} ms of CPU each")
    return scores


def lowest_quiet_threshold(sets: list[Scores]) -> float:
    for threshold in THRESHOLDS:
        if mean(scores.at(threshold)[1] for scores in sets) <= MAX_NOISE:
            return threshold
    return THRESHOLDS[-1]


def report(title: str, sets: list[Scores], thresholds: list[float]) -> None:
    print(title)
    results = []
    for scores, threshold in zip(sets, thresholds, strict=True):
        found, noise = scores.at(threshold)
        results.append((found, noise))
        print(f"  {scores.name:20} threshold {threshold}  found {found:.3f}  noise {noise:.3f}")
    found, noise = map(mean, zip(*results, strict=True))
    print(f"  {'mean':35} found {found:.3f}  noise {noise:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    folders = parser.parse_args().sets
    if len(folders) < 2:
        parser.error("name at least two sets, so that one can be left out")
    with home() as temporary:
        os.environ.clear()
        os.environ.update(temporary.env)
        sets = [measure(folder, temporary.folder / folder.name) for folder in folders]
    held_out = [lowest_quiet_threshold([one for one in sets if one is not out]) for out in sets]
    report("Each set with the threshold of the others", sets, held_out)
    report("With the product's threshold", sets, [traps.THRESHOLD] * len(sets))
    print(f"The lowest threshold that is quiet on all sets is {lowest_quiet_threshold(sets)}.")


if __name__ == "__main__":
    main()
