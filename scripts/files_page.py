"""Write the tables of docs/files.md from the declarations in radar_hooks/core/store/kinds.py."""

import re
from pathlib import Path

from radar_hooks.core.store import kind, kinds

PAGE = Path(__file__).resolve().parent.parent / "docs" / "files.md"
TOPS = {"vault": None, "config": kind.CONFIG.top, "state": kind.STATE.top, "cache": kind.CACHE.top}
HOLDS = {
    kind.NOTHING: "no",
    kind.PATHS: "paths",
    kind.TEXT: "yes",
    kind.ONLY_COPY: "only copy",
    kind.MIRRORED: "a copy",
}
TABLE = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def lifetime(declared):
    said = []
    if declared.days:
        said.append("1 day" if declared.days == 1 else f"{declared.days} days")
    if declared.kept and declared.place.top is kind.STATE.top:
        said.append("kept")
    return ", ".join(said)


def table(top):
    chosen = [one for one in kinds.every() if one.place.top is top]
    columns = {
        "File": lambda one: f"`{one.pattern}`",
        "What it holds": lambda one: one.what,
        "Note text": lambda one: HOLDS[one.holds],
        "Lifetime": lifetime,
    }
    columns = {title: cell for title, cell in columns.items() if any(map(cell, chosen))}
    rows = [list(columns), ["---"] * len(columns)]
    rows += [[cell(one) for cell in columns.values()] for one in chosen]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def render(page):
    return TABLE.sub(lambda found: found[1] + table(TOPS[found[2]]) + found[3], page)


if __name__ == "__main__":
    PAGE.write_text(render(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
