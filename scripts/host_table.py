"""Write the table in docs/reference/hosts.md from the hosts' specs."""

from pathlib import Path

from radar_hooks import hosts
from radar_hooks.hosts.features import FEATURES, Feature, carries
from radar_hooks.hosts.spec import HostSpec

PAGE = Path(__file__).resolve().parents[1] / "docs/reference/hosts.md"
START = "<!-- scripts/host_table.py writes this table. -->\n"
END = "<!-- End of the table. -->\n"
LABELS: dict[Feature, str] = {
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


def mark(host: HostSpec, feature: Feature) -> str:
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
    for feature in FEATURES:
        rows.append([LABELS[feature], *(mark(host, feature) for host in specs)])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def with_table(page: str) -> str:
    before, rest = page.split(START)
    _, after = rest.split(END)
    return f"{before}{START}\n{table()}\n{END}{after}"


if __name__ == "__main__":
    PAGE.write_text(with_table(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
