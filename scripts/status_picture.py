"""Draw the status page of a made-up vault. Needs git and Chromium.

Usage: python scripts/status_picture.py docs/status.png [--dark] [--size 390,2400]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.git import commit
from support.machine import NOTES, Machine, write_notes

DAY = 86_400
PAGES = {
    "ops/prices.md": "---\nkind: dated\nas_of: 2025-05-14\n---\n# Prices\n\n"
    "The small server costs 6 euros a month.\n",
    "infra/nas-upgrade.md": "# NAS upgrade\n\nThe export now uses NFS 4.2.\n",
    "projects/shop.md": "---\ntype: project\n---\n# Shop\n\n"
    "## Open questions\n- Who pays the fees on a refund?\n",
    "projects/backup.md": "---\ntype: project\nnext_action: Test a restore\n---\n# Backup\n\n"
    "- [ ] Add an off-site copy\n\n## Decisions\n- Keep eight weekly snapshots\n",
} | {f"inbox/note-{number}.md": f"# Note {number}\n" for number in range(6)}


def work(laptop, nas):
    def card(title, done_when, *options):
        return laptop.json(
            "board", "add", title, "--finding", "x", "--done-when", done_when, *options
        )["id"]

    card("Renew the certificate", "the browser accepts it", "--for", "nas")
    card("Test refunds", "the sandbox pays back", "--for", "laptop")
    nas.run("board", "claim", card("Repair the NFS mount", "the nightly job finishes"))
    nas.run(
        "board",
        "done",
        card("Rotate the logs", "the disk has room"),
        "--result",
        "weekly, eight kept",
    )
    laptop.run("supersede", "nas-export", "--by", "nas-upgrade", "--reason", "Upgraded to NFS 4.2")
    sha = commit(laptop.project, {".gitignore": ".radar-orders.jsonl\n"}, "Add the refund form")
    order = {"id": "deploy-41", "title": "Deploy checkout", "status": "failed"}
    write_notes(laptop.project, {".radar-orders.jsonl": json.dumps(order)})
    laptop.run("project", "add", ".", "--name", "shop")
    laptop.run(
        "checkpoint", "Refund form works", "--commit", sha, "--next", "Send the confirmation mail"
    )
    for command in ("sync", "index", "doctor"):
        laptop.run(command)
        nas.run(command)


def two_weeks(laptop, vault):
    """Made-up history, so that the charts have something to show."""
    chance, now = random.Random(1), time.time()
    days = [now - ago * DAY for ago in range(13, -1, -1)]
    sizes = [3, 5, 8, 9, 12, 14, 4, 4, 7, 9, 11, 3, 5, 6]
    inbox = {
        time.strftime("%Y-%m-%d", time.gmtime(day)): size
        for day, size in zip(days, sizes, strict=True)
    }
    write_notes(vault, {".radar/janitor.json": json.dumps({"inbox": inbox})})
    outcomes = ["hits"] * 24 + ["nothing-relevant"] * 35 + ["vault-unreachable"]
    entries = [
        {
            "at": day,
            "event": "prompt",
            "outcome": chance.choice(outcomes),
            "ms": chance.lognormvariate(3.8, 0.25),
        }
        for day in days
        for _ in range(chance.randint(15, 60))
    ]
    write_notes(laptop.state, {"outcomes.jsonl": "\n".join(map(json.dumps, entries))})


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("picture", type=Path)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--size", default="1100,1250")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="radar-picture-") as folder:
        vault = write_notes(Path(folder, "notes"), NOTES | PAGES)
        laptop, nas = (Machine(Path(folder, name), name) for name in ("laptop", "nas"))
        for machine in (laptop, nas):
            machine.install(vault)
        work(laptop, nas)
        two_weeks(laptop, vault)
        page = vault / laptop.json("report")["path"]
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            "--hide-scrollbars",
        ]
        flags += ["--no-sandbox"] * (os.geteuid() == 0) + [f"--window-size={options.size}"]
        flags += [f"--blink-settings=preferredColorScheme={int(not options.dark)}"]
        argv = ["chromium", *flags, f"--screenshot={options.picture.resolve()}", page.as_uri()]
        subprocess.run(argv, env=laptop.env, check=True, capture_output=True)
        for machine in (laptop, nas):
            machine.settle()


if __name__ == "__main__":
    main()
