"""The long run: the short one, many writers at once, and a server that falls silent."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from check import CHECKS
from rig import Client, drive, get, hold_lock, main, vault
from writing import cases, steps
from writing.machines import Failed, command

EACH = 8
SILENT_SECONDS = 40
QUESTION = "which driver does the office printer need, brlaser?"


def _append_several(machine: Client, name: str) -> list[str]:
    """Return the warnings."""
    answers = [machine.append(f"entry {name}-{number}.") for number in range(EACH)]
    return [warning for answer in answers for warning in answer.get("warnings", [])]


def appends_at_once(kind: str) -> Iterator[str]:
    """Two writers on each machine append to one note. Each entry stands once, and none warns."""
    a, b, server = vault(kind)
    names = {"a0": a, "b0": b, "a1": a, "b1": b}
    writers = [one.start(_append_several, one, name) for name, one in names.items()]
    for writer in writers:
        answer = writer.result()
        if answer:
            yield str(answer)
    found = Counter(re.findall(r"entry (\S+)\.", get(server / "log.md")))
    for entry in (f"{name}-{number}" for name in names for number in range(EACH)):
        if found[entry] != 1:
            yield f"{entry} stands {found[entry]} times"


def claims_at_once(kind: str) -> Iterator[str]:
    a, b, _ = vault(kind)
    for number in range(3):
        card = {"title": f"Task {number}", "finding": "some", "done_when": "soon"}
        claim = {"id": a.do(a.perform, "board_add", card)["id"]}
        claims = [one.start(one.perform, "board_claim", claim) for one in (a, b)]
        answers = [one.result() for one in claims]
        losers = [one for one in answers if isinstance(one, Failed)]
        if len(losers) != 1 or not losers[0].is_refusal:
            yield f"not one winner: {answers}"


def living_holder(kind: str) -> Iterator[str]:
    """A holder that is only slow keeps its lock."""
    a, b, _ = vault(kind)
    slow = a.start(hold_lock, a, lambda: time.sleep(10))
    time.sleep(1)
    answers = [b.do(hold_lock, b, lambda: None), slow.result()]
    if any(isinstance(one, Failed) or not one[1] for one in answers) or answers[0][0] < 8:
        yield f"seconds waited, and whether it was kept: {answers}"


def _append_until_the_rename(machine: Client, signal: Path) -> tuple[int, str]:
    """It asks for the server to fall silent just as the note is to be renamed or replaced."""

    def handle(step: steps.Step, call: Callable[[], Any]) -> Any:
        if step.call in steps.NAMING and "log.md" in step.paths and not signal.exists():
            signal.touch()
            time.sleep(0.3)
        return call()

    steps.intercept(machine.root, handle)
    return command(("append", "log.md"), "Entry one.")


def silent_server(kind: str) -> Iterator[str]:
    """Meanwhile hooks print nothing and end in time. Afterwards each entry arrives once."""
    a, b, server = vault(kind)
    a.do(cases.new_note, a, "printer", "The office printer needs the driver brlaser.\n")
    a.radar("install", "--vault", a.root, "--host", "claude")
    if "brlaser" not in a.hook(prompt=QUESTION)[0]:
        yield "nothing is recalled to begin with"
    time.sleep(20)  # for the refresh in the background

    signal = Path(a.home, "stall")
    cut_off = a.start(_append_until_the_rename, a, signal)
    for _ in range(400):
        time.sleep(0.05)
        if signal.exists():
            break
    drive("stall")
    began = time.monotonic()
    codes = [cut_off.result()[0], a.radar("append", "log.md", text="Entry two.")[0]]
    if codes != [3, 3]:
        yield f"the appends ended with {codes}"
    printed, seconds = a.hook(prompt=QUESTION)
    if printed or seconds > 1:
        yield f"the prompt hook took {seconds:.1f} s, and printed {printed!r}"
    time.sleep(max(0, began + SILENT_SECONDS - time.monotonic()))
    drive("resume")

    give_up = time.monotonic() + 200
    while "brlaser" not in a.hook(prompt=QUESTION)[0]:
        if time.monotonic() > give_up:
            yield "recall did not come back"
            break
        time.sleep(10)
    b.do(b.path("no such file").exists)  # b's connection has to come back too
    answers = [b.radar("append", "log.md", text="Entry three."), a.radar("outbox")]
    note = get(server / "log.md")
    counts = [
        note.count(text) for text in (cases.OWN_TEXT, "Entry one", "Entry two", "Entry three")
    ]
    if counts != [1, 1, 1, 1]:
        yield f"the note's text and the three entries stand {counts} times: {answers}"


if __name__ == "__main__":
    main([*CHECKS, appends_at_once, claims_at_once, living_holder, silent_server])
