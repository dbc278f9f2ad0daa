"""Record where the work on a project stands."""

from radar_hooks.handover.projects import merge, statements
from radar_hooks.handover.projects.publish import Sent, checked_activity, update_activity
from radar_hooks.handover.projects.records import Activity, Checkpointed
from radar_hooks.handover.projects.shared import activity_files, clocks
from radar_hooks.handover.projects.statements import Statement
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, line_of


@operation("checkpoint", only_adds=True, takes_text=True)
def checkpoint(
    writer: Writer, project: Sent, text: str, commit: str = "", known: bool = False, next: str = ""
) -> Checkpointed:
    """Record where the work stands. `known` says that the caller's git knows the commit."""
    own = checked_activity(writer, {"project": project})
    said = _by_actor(writer, "checkpoint", line_of(text, "checkpoint"))
    said.commit = commit
    if known:
        merge.verify(said, commit)
    elif commit:
        said.detail = f"git does not know the commit {commit[:10]} yet"
    new = [said]
    if next:  # no commit can vouch for a plan
        new.append(_by_actor(writer, "next", line_of(next, "next step"), state="open"))

    before: list[Statement] = []
    for published in activity_files.around(writer.vault, own).records:
        before += map(statements.load, published["checkpoints"])
    for statement in new:
        statement.follows = clocks.dated_later(before, writer.now)
    new_ids = {statement.id for statement in new}

    def change(record: Activity) -> Activity:
        earlier = [one for one in record["checkpoints"] if one["id"] not in new_ids]
        return {**record, "checkpoints": earlier + [statement.dump() for statement in new]}

    update_activity(writer, own["project"], change)
    return {**said.shown(), "project": own["project"]["name"]}


def _by_actor(writer: Writer, kind: str, text: str, state: str = "") -> Statement:
    if writer.actor.is_person:
        source = "person"
        trust = statements.PERSON
    else:
        source = "agent"
        trust = statements.AGENT
    reference = f"{writer.actor.name} at {dates.stamp(writer.now)}"
    return Statement(kind, text, source, reference, *trust, writer.now, writer.actor.machine, state)
