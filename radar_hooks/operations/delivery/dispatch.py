"""Get one write done: refuse early, keep text that has to wait, and deliver it exactly once."""

import contextlib
import dataclasses
import os
from dataclasses import dataclass, field

from radar_hooks.core import crashes
from radar_hooks.core.errors import NotWritten, RadarError, Refused, Unreachable, cause
from radar_hooks.core.texts import at_desk
from radar_hooks.operations import registry, screening
from radar_hooks.operations.delivery import attempts, outbox, reply, sending
from radar_hooks.operations.request import Request, Result, extended
from radar_hooks.vault import marker, scope
from radar_hooks.vault.context import Context
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import shown, writer

_DONE_BEFORE = (
    "an earlier try that got no answer had done this, so nothing was changed now. "
    "To do it anew, run it once more"
)
_LONGEST_TITLE = 200
# Text of this many characters leaves room for a remark, however many bytes each one takes.
_ROOM_FOR_A_REMARK = writer.MAX_TEXT_BYTES // 8


@dataclass
class Delivery:
    """What left the outbox."""

    paths: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[RadarError] = field(default_factory=list)  # why other text still waits

    def added_to(self, result: Result) -> Result:
        result = extended(result, "delivered", self.paths)
        return extended(result, "warnings", self.warnings)


def carry_out(context: Context, request: Request) -> Result:
    if context.is_read_only:  # before the text could wait for a delivery that never comes
        raise marker.read_only(context.root)
    if request.expected:
        # The writer checks again under its lock, but only the files that it rewrites.
        context.look(shown.check_all, request.expected)
    operation = request.operation
    screening.screen(request, context.allow_secret)
    _check_before_waiting(request)
    damaged = outbox.set_aside()
    if operation.repeatable:
        result = _write_now(context, request)
    elif operation.can_wait:
        with attempts.tracked(context, request):
            result = _write_or_keep(context, request)
    else:
        with attempts.tracked(context, request):
            result = _write_now(context, request)
    warnings = []
    if result.get("repeated") and not operation.only_adds:
        warnings.append(_DONE_BEFORE)
    for path in damaged:
        warnings.append(f"a damaged file in the outbox was set aside as {path}")
    return extended(result, "warnings", warnings)


def _check_before_waiting(request: Request) -> None:
    check = request.operation.check_before_waiting
    if check is None:
        return
    check(**request.arguments)
    for name in request.operation.notes:
        note = request.arguments.get(name)
        if note is not None and not os.path.isabs(note):
            names.relative(request.root, note)  # refuses a path that leaves the vault


def _write_now(context: Context, request: Request) -> Result:
    try:
        delivery = deliver_outbox(context)
    except Unreachable as error:
        bypasses_service = context.service and request.operation.for_people
        if not bypasses_service:
            raise
        delivery = Delivery(warnings=[f"text still waits in the outbox: {error.message}"])
    return delivery.added_to(sending.send(context, request, answer_awaited=True))


def _write_or_keep(context: Context, request: Request) -> Result:
    waiting = outbox.earlier(request.stored())
    if waiting:
        request.become(registry.request_from(waiting))
    delivery = Delivery()
    try:
        delivery = deliver_outbox(context, but=request.id)
        result = _delivered_before(context, request)
        if result is None:
            result = sending.send(context, request, answer_awaited=True)
    except Refused:
        raise
    except Exception as error:  # not even a bug may lose the text
        failure = crashes.explain(error)
        known = outbox.answer(request.stored())
        if known is None:
            raise _keep(request, failure) from failure
        result = {**known, "changed": False}
    reply.once_out(lambda: outbox.acknowledged(request.stored(), result))
    return delivery.added_to(result)


def _delivered_before(context: Context, request: Request) -> Result | None:
    """A retry is answered from the record of its delivery, since the note may have moved."""
    result = outbox.answer(request.stored()) or _delivered_under_another_name(context, request)
    if result is None:
        return None
    return {**result, "changed": False}


def _delivered_under_another_name(context: Context, request: Request) -> Result | None:
    if "note" not in request.arguments:
        return None
    similar = outbox.similar(request.stored())
    if not similar:
        return None
    # Only the vault can tell that a title and a path mean one note.
    with contextlib.suppress(Refused):
        path = context.but(actor=request.actor).look(_resolve, request.arguments["note"])
        for result in similar:
            if result["path"] == path:
                return result
    return None


def _resolve(context: Context, note: str) -> str:
    return context.resolve(note)


def _keep(request: Request, error: RadarError) -> NotWritten:
    """Put the text into the outbox, and return the error that tells its caller so."""
    try:
        path = outbox.keep(request.stored())
    except OSError as failure:
        return NotWritten(
            at_desk.NOT_KEPT.instead_of(
                f"not written, and not kept either: {error.message}; {cause(failure)}"
            ),
            "Keep the text.",
        )
    attempts.end(request.id)  # the outbox has its id now
    fix = f"The text is safe in {path}. The next write or session delivers it, once."
    return NotWritten(
        at_desk.KEPT_IN_OUTBOX.instead_of(f"not written yet: {error.message}"), f"{fix} {error.fix}"
    )


def deliver_outbox(context: Context, but: str = "") -> Delivery:
    """Empty the outbox as far as possible, except for the request with the id `but`."""
    delivery = Delivery()
    for entry in outbox.waiting(context.root):
        if entry["id"] == but:
            continue
        try:
            request = registry.request_from(entry)
            earlier = _delivered_before(context, request)
            result = earlier or _deliver_one(context, request)
        except Unreachable:
            raise
        except RadarError as error:
            delivery.failures.append(error)
            continue  # one stubborn note must not hold up the rest
        outbox.delivered(entry, result)
        if not earlier:
            delivery.paths.append(result["path"])
            delivery.warnings += result.get("warnings", [])
    return delivery


def _deliver_one(context: Context, request: Request) -> Result:
    try:
        return sending.send(context, request)
    except Refused as error:
        return sending.send(context, _as_new_note(request, error))


def _as_new_note(request: Request, refusal: Refused) -> Request:
    """The text's note is gone or unfit, and nobody is there to ask."""
    from radar_hooks.knowledge.notes.add import add  # no other write should have to load it

    title = f"Undelivered: {outbox.destination(request.stored())}"[:_LONGEST_TITLE]
    text = request.arguments["text"]
    if len(text) < _ROOM_FOR_A_REMARK:
        text += f"\n\n(This could not be written as asked: {refusal.message}.)"
    arguments = {"title": title, "text": text, "kind": "dated"}
    for key in ("project", "scope", "written_in"):  # what was to stay in a project still must
        if request.arguments.get(key):
            arguments[key] = request.arguments[key]
    if request.operation.notes and request.projects:  # its note may have been a scoped one
        arguments |= {"project": request.projects[0], "scope": scope.PROJECT}
    return dataclasses.replace(request, operation=add, arguments=arguments)
