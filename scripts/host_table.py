"""Write the table in docs/reference/hosts.md from the hosts' specs.

The tests with real clients check what it claims.
"""

import importlib.util
from pathlib import Path

from radar_hooks import hosts
from radar_hooks.hosts.spec import HostSpec

PAGE = Path(__file__).resolve().parents[1] / "docs/reference/hosts.md"
START = "<!-- scripts/host_table.py writes this table. -->\n"
END = "<!-- End of the table. -->\n"
LABELS = {
    "recall": "Recall before a prompt",
    "follow-up": "Recall for a follow-up",
    "briefing": "Briefing",
    "subagents": "Pointer for subagents",
    "failed command": "Recall on a failed command",
    "hold": "A command is held once",
    "file's note": "A file brings its note",
    "standing rule": "Standing rules",
    "reminder": "Reminder to write down a fix",
    "guard": "Write guard",
    "check after write": "Check after a write",
    "checkpoint": "Checkpoint at the end",
    "signature": "Shell known as an agent's",
    "skills": "Skills",
    "import memory": "`import`",
    "import traps": "`import --traps`",
    "digest": "Scheduled digest",
    "doctor --client": "`doctor --client`",
}


def carries(host: HostSpec, feature: str) -> bool:
    has_the_parts = {
        "recall": host.event("prompt"),
        "follow-up": host.event("prompt"),
        "briefing": host.event("start"),
        "subagents": host.event("subagent"),
        "failed command": host.event("post-tool"),
        "hold": host.event("pre-tool"),
        "file's note": host.event("post-tool"),
        "standing rule": host.event("start"),
        "reminder": host.event("post-tool"),
        "guard": host.event("pre-tool"),
        "check after write": host.event("post-tool"),
        "checkpoint": host.event("end"),
        "signature": host.wire.shell_variables,
        "skills": host.grants,
        "import memory": importlib.util.find_spec(f"{hosts.__name__}.{host.name}.memory"),
        "import traps": host.transcripts,
        "digest": host.headless,
        "doctor --client": host.client,
    }
    return bool(has_the_parts[feature])


def mark(host: HostSpec, feature: str) -> str:
    if carries(host, feature):
        return "yes"
    return "**no**"


def table() -> str:
    specs = hosts.load_all()
    rows = [
        ["", *(host.title for host in specs)],
        ["---"] * (len(specs) + 1),
        ["`--host`", *(f"`{host.name}`" for host in specs)],
        ["Version tried", *(host.tried_version for host in specs)],
    ]
    for feature, label in LABELS.items():
        rows.append([label, *(mark(host, feature) for host in specs)])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def with_table(page: str) -> str:
    before, rest = page.split(START)
    _, after = rest.split(END)
    return f"{before}{START}\n{table()}\n{END}{after}"


if __name__ == "__main__":
    PAGE.write_text(with_table(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
