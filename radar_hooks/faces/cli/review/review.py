import sys

import click

from radar_hooks.core.errors import Refused
from radar_hooks.faces.cli.shared import calls, evidence_panes, output, stdin
from radar_hooks.knowledge.review import evidence, history, queue, sections
from radar_hooks.knowledge.review.decide import Decided, decide
from radar_hooks.knowledge.review.queue import QueueItem
from radar_hooks.knowledge.review.undo import undo

_KEYS = {
    "supersede": {"a": "accept", "r": "reject"},
    "conflict": {"1": "keep the left", "2": "keep the right", "r": "no conflict"},
    "rule": {"a": "every agent must follow it", "r": "no rule"},
    "due": {"a": "it still holds", "r": "it no longer holds"},
}
_BETWEEN_NOTES = {"supersede": " superseded by ", "conflict": " against "}
_reason_option = click.option("--reason", default="", help="Why. It is kept with the decision.")


@click.group("review", invoke_without_command=True)
@click.option("--list", "only_list", is_flag=True, help="Only list, even at a terminal.")
@click.pass_context
def command(context: click.Context, only_list: bool) -> None:
    """Show proposals, conflicts, rules and what is due. At a terminal, decide each with one key.

    Example: radar-hooks review
    """
    if context.invoked_subcommand:
        return
    result = calls.look(queue.pending)
    items = result["items"]
    can_ask = stdin.is_terminal() and sys.stdout.isatty() and calls.context().is_person
    if items and can_ask and not only_list and not output.wants_json():
        _go_through()
    else:
        output.report(result, [_summary(item) for item in items] or ["Nothing awaits review."])


@command.command("accept")
@click.argument("name", metavar="ID")
@click.option("--keep", default="", metavar="NOTE", help="For a conflict: the note that is right.")
@click.option("--heading", default="", help="With --keep: the other note's section to correct.")
@click.option("--whole", is_flag=True, help="With --keep: retire all of the other note.")
@_reason_option
def accept_item(name: str, keep: str, heading: str, whole: bool, reason: str) -> None:
    """Accept a proposal or a rule, settle a conflict, or say that a due note holds. People only.

    With --keep, the other note is retired. If it has several sections, only the contradicted one
    is corrected.

    Example: radar-hooks review accept 3fa9c0de
    """
    _report(calls.perform(decide, name, True, keep, reason, heading, whole))


@command.command("reject")
@click.argument("name", metavar="ID")
@_reason_option
def reject_item(name: str, reason: str) -> None:
    """Reject a rule, proposal or conflict, or say that a due note no longer holds. People only.

    No agent can raise a rejected proposal or conflict again.

    Example: radar-hooks review reject 3fa9c0de
    """
    _report(calls.perform(decide, name, accept=False, reason=reason))


@command.command("decided")
def list_decided() -> None:
    """List the latest decisions, with who made each and why.

    Example: radar-hooks review decided
    """
    result = calls.look(history.decided)
    lines = [_decision_line(decision) for decision in result["decisions"]]
    output.report(result, lines or ["Nothing has been decided yet."])


@command.command("undo")
@click.argument("name", metavar="ID")
def undo_decision(name: str) -> None:
    """Take back a decision, so that its item awaits review again. People only.

    Example: radar-hooks review undo 3fa9c0de
    """
    result = calls.perform(undo, id=name)
    output.report(result, [f"Open again as {result['id']}: {', '.join(result['notes'])}"])


def _decision_line(decision: history.Decision) -> str:
    notes = _BETWEEN_NOTES.get(decision["kind"], "").join(decision["notes"])
    if decision["kind"] == "conflict" and decision["kept"]:
        notes += f", keeping {decision['kept']}"
    if "section" in decision:
        notes += f' over the section "{decision["section"]}"'
    signature = decision["decided"]
    line = f"{decision['id']}  {decision['state']:<9}  {notes}"
    line += f" ({signature['by']}, {signature['at'][:10]})"
    if decision["decision_reason"]:
        line += f": {decision['decision_reason']}"
    return line


def _go_through() -> None:
    """The items keep their plain names here, since they are passed back to their vault."""
    items = calls.context().look(queue.pending)["items"]
    seen: set[str] = set()
    while items:
        item = items[0]
        output.show([f"{len(seen) + 1}/{len(seen) + len(items)}  {_summary(item)}"])
        seen.add(item["id"])
        sources = _show(item)
        headings = _announce(item)
        key = _ask(item)
        if key == "q":
            return
        if key != "s":
            _answer(item, key, headings, sources)
            # A decision can end or raise others.
            items = calls.context().look(queue.pending)["items"]
        items = [one for one in items if one["id"] not in seen]


def _announce(item: QueueItem) -> dict[str, str]:
    """Say what a key would do, and return by key the section that it would correct."""
    if item["kind"] == "supersede":
        output.show([f"[a] retires all of {item['notes'][0]}."])
    if item["kind"] != "conflict":
        return {}
    stakes = calls.look(sections.stakes, item["notes"])
    headings = {}
    for key, loser in (("1", 1), ("2", 0)):
        path = item["notes"][loser]
        headings[key] = stakes[loser]["contradicted"]
        if headings[key]:
            output.show([f'[{key}] corrects the section "{headings[key]}" of {path}.'])
        else:
            output.show([f"[{key}] retires all of {path}."])
    return headings


def _answer(item: QueueItem, key: str, headings: dict[str, str], seen: str) -> None:
    try:
        if key in headings:
            keep = item["notes"][int(key) - 1]
            heading = headings[key]
            _report(
                calls.perform(decide, item["id"], True, keep, heading=heading, whole=not heading)
            )
        else:
            _report(calls.perform(decide, item["id"], accept=key != "r", seen=seen))
    except Refused as error:
        click.echo(error)


def _summary(item: QueueItem) -> str:
    notes = _BETWEEN_NOTES.get(item["kind"], "").join(item["notes"])
    return f"{item['id']}  {item['kind']:<9}  {notes}: {item['reason']}"


def _show(item: QueueItem) -> str:
    """Show the evidence. The next decision is refused if its notes have changed since."""
    shown = calls.context().look(evidence.of_item, item)
    evidence_panes.show(item, shown)
    calls.expect({side["path"]: side["sha256"] for side in shown["sides"]})
    return shown.get("seen", "")


def _ask(item: QueueItem) -> str:
    keys = {**_KEYS[item["kind"]], "s": "skip", "q": "quit"}
    choices = ", ".join(f"[{key}] {meaning}" for key, meaning in keys.items())
    click.echo(f"{choices}? ", nl=False)
    while True:
        key = click.getchar()[:1].lower() or "q"  # nothing comes once the terminal is gone
        if key in keys:
            click.echo(keys[key])
            return key


def _report(result: Decided) -> None:
    lines = [f"{result['state'].capitalize()}: {', '.join(result['notes'])}"]
    if "section" in result:
        lines.append(f'Corrected the section "{result["section"]}" of {result["corrected"]}.')
    if "retired" in result:
        lines.append(f"Retired all of {result['retired']}.")
    if result.get("decision_reason"):
        lines.append(f"Reason: {result['decision_reason']}")
    if "decision" in result:
        lines.append(f"`radar-hooks review undo {result['decision']}` takes it back.")
    output.report(result, lines)
    output.warn_now(result)
