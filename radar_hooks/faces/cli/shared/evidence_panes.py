"""The evidence for an item of the review queue, at a terminal."""

from radar_hooks.faces.cli.shared import columns, output
from radar_hooks.faces.cli.shared.columns import Column, Paragraph
from radar_hooks.knowledge.review.differences import Marked
from radar_hooks.knowledge.review.evidence import Evidence
from radar_hooks.knowledge.review.queue import QueueItem


def show(item: QueueItem, evidence: Evidence) -> None:
    notes = []
    for side in evidence["sides"]:
        merits = []
        if item.get("newer") == side["path"]:
            merits.append("newer")
        if item.get("better_sourced") == side["path"]:
            merits.append("better sourced")
        heading = [side["path"], side["title"]]
        if merits:
            heading.append(", ".join(merits))
        notes.append(Column(heading, _paragraphs(side["text"])))
    if notes:
        columns.show(notes)
    for source in evidence["sources"]:
        output.show([f"{source['name']} {source['change']}."])
        cited = Column(["when it was cited"], _paragraphs(source["cited"]))
        columns.show([cited, Column(["now"], _paragraphs(source["present"]))])


def _paragraphs(marked: Marked | None) -> list[Paragraph]:
    if not marked:
        return [Paragraph("(not available)", dim=True)]
    found = []
    for line in marked["lines"]:
        if line["skipped"]:
            found.append(Paragraph(f"(lines that both have: {line['skipped']})", dim=True))
            continue
        text = "".join(run["text"] for run in line["runs"])
        found.append(Paragraph(text, bold=any(run["differs"] for run in line["runs"])))
    if marked["cut"]:
        found.append(Paragraph("(the rest is too long to show here)", dim=True))
    return found
