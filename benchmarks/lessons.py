"""How often a prompt brings the line that asks for a note.

    benchmarks/lessons.py CONVERSATIONS LABELS [--errors]

CONVERSATIONS holds PROJECT/conversations.jsonl.gz. LABELS is a JSON object that lists for each
project the lasting corrections and decisions, as numbers of turns counted from 0 through the file.
"""

import argparse
import gzip
import json
from pathlib import Path

from radar_hooks.hooks.prompt import lessons, typed
from radar_hooks.index.language import prompt


def prompts(folder: Path) -> list[str]:
    with gzip.open(folder / "conversations.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [turn["prompt"] for line in lines for turn in json.loads(line)["turns"]]


def brings_line(asked: str) -> bool:
    if prompt.is_machine_made(asked):
        return False
    lesson = lessons.Lesson(typed.text(asked))
    return lesson.is_requested or lesson.is_taught


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conversations", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the turns that went wrong")
    arguments = parser.parse_args()
    for project, numbers in json.loads(arguments.labels.read_text()).items():
        turns = prompts(arguments.conversations / project)
        lasting = set(numbers)
        fired = {number for number, asked in enumerate(turns) if brings_line(asked)}
        print(
            f"{project}: {len(fired & lasting)} of {len(lasting)} lasting, "
            f"{len(fired - lasting)} of {len(turns) - len(lasting)} others"
        )
        if arguments.errors:
            print(f"  missed {sorted(lasting - fired)}, needless {sorted(fired - lasting)}")


if __name__ == "__main__":
    main()
