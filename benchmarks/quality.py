"""Hit@5 of `search` and the hook beside BM25, and how often the hook answers unrelated prompts."""

import argparse
import json
import re
from pathlib import Path
from statistics import mean

import harness


def measure(
    data: harness.RetrievalSet, unrelated: list[str], args: argparse.Namespace
) -> dict[str, float]:
    with harness.home() as home:
        home.run(
            "install",
            "--vault",
            data.write(home.folder / "vault"),
            "--host",
            "claude",
            *args.install_option,
        )
        for setting in args.setting:
            home.run("config", *setting.split("=", 1))

        def shown(prompt: str) -> set[str]:
            return set(
                re.findall(
                    r"^- (\S+):\d+ ", home.hook("UserPromptSubmit", prompt=prompt)[1], re.MULTILINE
                )
            )

        def found(prompt: str) -> set[str]:
            return {
                hit["path"]
                for hit in json.loads(home.run("search", "--json", "-", stdin=prompt)[1])["hits"]
            }

        return {
            "bm25": mean(data.baseline()),
            "search": mean(bool(found(text) & right) for text, right in data.questions),
            "hook": mean(bool(shown(text) & right) for text, right in data.questions),
            "noise": mean(bool(shown(text)) for text in unrelated) if unrelated else float("nan"),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="folders in the BEIR layout")
    parser.add_argument("--unrelated", type=Path, help="JSON Lines with a `text` each")
    parser.add_argument("--questions", type=int, default=300)
    parser.add_argument("--install-option", action="append", default=[])
    parser.add_argument("--setting", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    unrelated = (
        [row["text"] for row in harness.some(harness.rows(args.unrelated), args.questions)]
        if args.unrelated
        else []
    )
    results = []
    for folder in args.sets:
        results.append(measure(harness.RetrievalSet.load(folder, args.questions), unrelated, args))
        print(
            f"{folder.name:20}",
            *(f"{name} {value:.3f} " for name, value in results[-1].items()),
            flush=True,
        )
    ratios = {
        f"{name}/bm25": mean(result[name] / result["bm25"] for result in results)
        for name in ("search", "hook")
    }
    print(
        *(f"{name} {value:.3f} " for name, value in ratios.items()),
        f"noise {mean(r['noise'] for r in results):.3f}",
    )


if __name__ == "__main__":
    main()
