"""Notes and findings under real and harmless edits, and an oracle that knows which is which."""

import random
import time

from radar_hooks.core.actor import Actor
from radar_hooks.knowledge.catalog import index
from radar_hooks.knowledge.notes import append, correct, set_key
from radar_hooks.knowledge.review import stale
from radar_hooks.knowledge.sources import pin
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown.headers import header_text
from radar_hooks.vault.writing import header_splice
from radar_hooks.vault.writing.writer import Writer

SECTIONS = ("Alpha", "Beta")
EDITS = (
    "text",
    "append",
    "delete",
    "correct",
    "supersede",
    "crlf",
    "header",
    "touch",
    "file",
    "utf16",
)


def simulate(folder, notes, findings, seed=0):
    """Return the stale statements that we report, the oracle's, and the seconds taken."""
    chance = random.Random(seed)
    (folder / ".radar").mkdir(parents=True)
    (folder / ".radar/vault.toml").touch()
    vault = marker.reach(str(folder))
    levels = [[f"n{number}.md" for number in range(notes)]]
    for name in levels[0]:
        (folder / name).write_text(
            "".join(f"## {part}\n\n{part} of {name} is {chance.random()}\n\n" for part in SECTIONS)
        )
    rests_on = {}  # (finding, section) -> (note, section or "")
    for level in range(3):
        levels.append([f"f{level}-{number}.md" for number in range((findings + 2 - level) // 3)])
        for name in levels[-1]:
            cited = {
                part: (chance.choice(levels[-2]), chance.choice(("", *SECTIONS)))
                for part in SECTIONS
            }
            rests_on |= {(name, part): source for part, source in cited.items()}
            pinned = pin.pin(
                vault, [{"id": p, "resource": "#".join(s)} for p, s in cited.items()], []
            )
            body = "\n".join(f"## {part}\n\n{name} {part}[^{part}]\n" for part in SECTIONS)
            (folder / name).write_text(
                header_text.compose({"type": "finding", "sources": pinned}, body)
            )
    index.refresh(vault)
    changed, gone = set(), set()
    for name in chance.sample(levels[0], notes // 3) + chance.sample(levels[1], findings // 20):
        edit = chance.choice(EDITS)
        changed |= {(name, part) for part in _edit(vault, folder / name, edit)}
        gone |= {name} if edit == "delete" else set()

    def moved(name, section):
        parts = [section] if section else SECTIONS
        return any(
            (name, part) in changed or ((name, part) in rests_on and moved(*rests_on[name, part]))
            for part in parts
        )

    expected = {
        f"{name} {part}"
        for (name, part), source in rests_on.items()
        if name not in gone and moved(*source)
    }
    seconds = []
    for _ in range(2):
        started = time.perf_counter()
        reported = {item["statement"] for item in stale.stale(Context.of(folder))["items"]}
        seconds.append(time.perf_counter() - started)
    return reported, expected, seconds


def _edit(vault, path, edit):
    """Returns the sections whose meaning changed."""
    writer, text = (
        Writer(Context.of(vault.root, Actor("agent", "m")), time.time(), "0123"),
        path.read_text(),
    )
    match edit:
        case "text":
            path.write_text(text.replace("## Alpha\n", "## Alpha\nNew.\n"))
            return ["Alpha"]
        case "append":
            append.append(writer, path.name, "More.")
            return ["Beta"]
        case "delete":
            path.unlink()
        case "correct":
            correct.correct(writer, path.name, "Wrong.")
        case "supersede":
            path.write_text(header_splice.set_key(text, "\n", "superseded_by", "/elsewhere.md"))
        case "crlf" | "utf16" | "touch":
            path.write_bytes(
                text.replace("\n", "\r\n" if edit == "crlf" else "\n").encode(
                    "utf-16" if edit == "utf16" else "utf-8"
                )
            )
        case "header":
            set_key.set_key(writer, path.name, "topics", "a, b")
        case "file":
            (path.parent / "filed").mkdir(exist_ok=True)
            path.rename(path.parent / "filed" / path.name)
    return SECTIONS if edit in ("delete", "correct", "supersede") else []
