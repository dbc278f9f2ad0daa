"""A throwaway home with radar-hooks installed, and retrieval sets in the BEIR layout."""

import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CLI = Path(sys.executable).with_name("radar-hooks")


class Home:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.env = {
            "HOME": str(folder),
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "RADAR_MACHINE": "bench",
        }
        self.env |= {
            name: value
            for name, value in os.environ.items()
            if name.startswith(("HF_", "SSL_CERT_"))
        }

    def timed(self, argv: list[Any], stdin: str = "") -> tuple[float, str]:
        started = time.perf_counter()
        done = subprocess.run(
            argv, input=stdin.encode(), env=self.env, cwd=self.folder, capture_output=True
        )
        if done.returncode:
            sys.exit(done.stderr.decode())
        return time.perf_counter() - started, done.stdout.decode()

    def run(self, *args: Any, stdin: str = "") -> tuple[float, str]:
        return self.timed([CLI, *map(str, args)], stdin)

    def hook(self, event: str, **fields: Any) -> tuple[float, str]:
        """Seconds, and the text for the model."""
        (group,) = json.loads((self.folder / ".claude/settings.json").read_text())["hooks"][event]
        argv = [group["hooks"][0]["command"], *group["hooks"][0]["args"]]
        seconds, out = self.timed(
            argv, json.dumps({"session_id": uuid.uuid4().hex, "cwd": str(self.folder), **fields})
        )
        return seconds, json.loads(out or "{}").get("hookSpecificOutput", {}).get(
            "additionalContext", ""
        )


@contextmanager
def home() -> Iterator[Home]:
    with tempfile.TemporaryDirectory(prefix="radar-bench-", ignore_cleanup_errors=True) as folder:
        yield Home(Path(folder))


def rows(path: Path) -> list[dict[str, Any]]:
    """JSON Lines, plain or with .gz added to the name."""
    path = path if path.exists() else path.with_name(path.name + ".gz")
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def some(items: list[Any], count: int) -> list[Any]:
    return random.Random(0).sample(items, min(count, len(items)))


@dataclass
class RetrievalSet:
    name: str
    notes: dict[str, str]  # text by file name
    questions: list[tuple[str, set[str]]]  # each with the file names that answer it

    @classmethod
    def load(cls, folder: Path, questions: int) -> "RetrievalSet":
        corpus = rows(folder / "corpus.jsonl")
        files = {row["_id"]: f"n{number:06}.md" for number, row in enumerate(corpus)}
        notes = {
            files[r["_id"]]: (f"# {r['title']}\n\n" if r.get("title") else "") + r["text"] + "\n"
            for r in corpus
        }
        labels = next(
            path for path in (folder / "qrels.tsv", folder / "qrels/test.tsv") if path.exists()
        )
        right = defaultdict(set)
        for question, note, grade in (
            line.split("\t") for line in labels.read_text().splitlines()[1:]
        ):
            if int(grade) > 0 and note in files:
                right[question].add(files[note])
        asked = some(
            [row for row in rows(folder / "queries.jsonl") if row["_id"] in right], questions
        )
        return cls(folder.name, notes, [(row["text"], right[row["_id"]]) for row in asked])

    def write(self, vault: Path) -> Path:
        vault.mkdir(parents=True, exist_ok=True)
        for name, text in self.notes.items():
            (vault / name).write_text(text, encoding="utf-8")
        return vault

    def baseline(self) -> list[bool]:
        """For each question, whether plain BM25 has a right note among five."""
        import bm25s
        import Stemmer

        language = "german" if self.name.endswith("-de") else "english"
        options = {"stopwords": language, "stemmer": Stemmer.Stemmer(language), "return_ids": False}
        model = bm25s.BM25(k1=1.2, b=0.75)
        model.index(
            bm25s.tokenize(list(self.notes.values()), show_progress=False, **options),
            show_progress=False,
        )
        names = list(self.notes)
        asked = bm25s.tokenize([text for text, _ in self.questions], show_progress=False, **options)
        return [
            bool(terms) and any(names[i] in right for i in (-model.get_scores(terms)).argsort()[:5])
            for terms, (_, right) in zip(asked, self.questions, strict=True)
        ]
