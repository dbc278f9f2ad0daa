"""Time each page of the desk on a large generated vault, over HTTP and without a browser.

The notes are random words with a Zipf distribution, so they say nothing about the quality of hits.
"""

import argparse
import itertools
import os
import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import harness

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.desk import Desk

DAY = 86_400
CARDS = 200
FOLDERS = 40


class Words:
    def __init__(self) -> None:
        self._random = random.Random(0)
        syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
        self._words = ["".join(self._random.choices(syllables, k=4)) for _ in range(30_000)]
        self._weights = list(itertools.accumulate(1 / rank for rank in range(1, 30_001)))

    def some(self, count: int) -> str:
        return " ".join(self._random.choices(self._words, cum_weights=self._weights, k=count))


def write_vault(vault: Path, notes: int, inbox: int, words: Words) -> None:
    """One note in a hundred is due for review, and the inbox has grown over sixty days."""
    for number in range(notes):
        folder = f"topic-{number % FOLDERS}"
        if number < inbox:
            folder = "inbox"
        header = "kind: durable"
        if number % 100 == 99:
            header = "stale_after: 2020-01-01"
        text = f"---\n{header}\n---\n# {words.some(4)}\n\n{words.some(80)}\n\n"
        text += f"## {words.some(2)}\n\n{words.some(60)} [[n{number // 2}]]\n"
        path = vault / folder / f"n{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        os.utime(path, (time.time(), time.time() - number % 60 * DAY))
    write_board(vault, words.some)


def write_board(vault: Path, words: Callable[[int], str]) -> None:
    cards = [f"- [ ] {words(6)} ^c{number}\n" for number in range(CARDS)]
    board = f"## Open\n\n{''.join(cards)}\n## Doing\n\n## Done\n"
    (vault / "board.md").write_text(board, encoding="utf-8")


def start(home: harness.Home) -> Desk:
    return Desk(SimpleNamespace(cli=harness.CLI, env=home.env, project=home.folder))


def milliseconds(desk: Desk, address: str) -> float:
    started = time.perf_counter()
    answer = desk.client.get(address)
    if answer.status_code != 200:
        sys.exit(f"{address} answered {answer.status_code}")
    return (time.perf_counter() - started) * 1000


def pages(note: str, words: Callable[[int], str]) -> dict[str, Callable[[], str]]:
    return {
        "Today": lambda: "/",
        "Review": lambda: "/review",
        "Inbox": lambda: "/inbox",
        "Inbox, page 2": lambda: "/inbox?page=2",
        "Inbox, fifty with their folders": lambda: "/inbox?view=many",
        "Board": lambda: "/board",
        "Card": lambda: "/board?card=c1",
        "Notes": lambda: "/notes",
        "Search": lambda: f"/notes?q={quote(words(2))}",
        "Note": lambda: f"/note?path={note}",
        "Projects": lambda: "/projects",
        "Recall": lambda: "/recall",
        "Recall of a prompt": lambda: f"/recall?prompt={quote(words(10))}",
    }


def time_pages(desk: Desk, notes: int, runs: int, words: Words) -> None:
    note = f"topic-{(notes - 1) % FOLDERS}/n{notes - 1}.md"
    print("| Page | First, ms | Median, ms | Slowest, ms |\n|---|---|---|---|")
    for name, address in pages(note, words.some).items():
        first, *times = [milliseconds(desk, address()) for _ in range(runs + 1)]
        print(f"| {name} | {first:.0f} | {statistics.median(times):.0f} | {max(times):.0f} |")


def time_filing(desk: Desk, vault: Path, count: int) -> None:
    page = desk.get("/inbox", view="many")
    shown = page.form("/inbox/file-many")["shown"]
    chosen = [value.partition(":")[2] for value in shown[:count]]
    started = time.perf_counter()
    desk.submit(page, "/inbox/file-many", note=chosen, folder="topic-1")
    seconds = time.perf_counter() - started
    if any((vault / path).exists() for path in chosen):
        sys.exit("the notes were not filed")
    print(f"Filing {len(chosen)}, with the page that follows: {seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=20_000)
    parser.add_argument("--inbox", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    words = Words()
    with harness.home() as home:
        vault = home.folder / "vault"
        write_vault(vault, options.notes, options.inbox, words)
        home.run("install", "--vault", vault, "--host", "claude")
        home.run("index")
        started = time.perf_counter()
        desk = start(home)
        try:
            print(f"{options.notes} notes, {options.inbox} of them in the inbox, {CARDS} cards")
            print(f"From the command to the first page: {time.perf_counter() - started:.1f} s\n")
            time_pages(desk, options.notes, options.runs, words)
            print()
            time_filing(desk, vault, 1)
            time_filing(desk, vault, 50)
        finally:
            desk.close()


if __name__ == "__main__":
    main()
