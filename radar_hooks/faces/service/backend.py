"""The vault as the service holds it: it writes for other machines, and judges its own health."""

import itertools
import os
import threading
import time
from concurrent.futures import Future

from radar_hooks.core import crashes
from radar_hooks.core.errors import BadConfig, RadarError, Unreachable
from radar_hooks.faces.service import health
from radar_hooks.faces.service.incoming import Incoming
from radar_hooks.operations import claiming, registry, screening
from radar_hooks.runtime import isolate
from radar_hooks.vault import identity
from radar_hooks.vault.context import Context
from radar_hooks.vault.writing.writer import Writer

_HEALTH_SECONDS = 2  # for which a verdict is reused, since anyone may ask for it
_PULSE_SECONDS = 0.5


class ServiceAnswer(registry.Answer):
    vault_id: str


class HeldVault:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._drive_answered_at = time.monotonic()
        self._problem = ""
        self._judged_at = float("-inf")
        self._health_turn = threading.Lock()
        threading.Thread(target=self._keep_asking_the_drive, daemon=True).start()

    def _keep_asking_the_drive(self) -> None:
        for beat in itertools.count():
            # No cache can answer for a name that was never asked for.
            os.path.lexists(os.path.join(self.context.root, f".radar-pulse-{os.getpid()}-{beat}"))
            self._drive_answered_at = time.monotonic()
            time.sleep(_PULSE_SECONDS)

    def require_drive(self) -> None:
        if time.monotonic() - self._drive_answered_at > isolate.PATIENCE:
            raise Unreachable(
                "the service's drive does not answer", "Check the mount on the serving machine."
            )

    def problem(self) -> str:
        """Say what is wrong. The answer is empty if nothing is."""
        with self._health_turn:
            if time.monotonic() - self._judged_at > _HEALTH_SECONDS:
                try:
                    self.require_drive()
                    self.context.look(health.prove)
                    self._problem = ""
                except RadarError as error:
                    self._problem = error.message
                self._judged_at = time.monotonic()
            return self._problem

    def describe(self) -> identity.Description:
        """Say which vault this is, so that a machine can compare it with its own folder."""
        self.require_drive()
        return self.context.look(identity.describe)

    def execute(self, incoming: Incoming) -> ServiceAnswer:
        screening.screen(incoming.request, incoming.allow_secret)
        self.require_drive()
        claiming.pull_first(self.context, incoming.request)
        answer = self._await_write(incoming)
        answer["result"] = claiming.push_at_once(self.context, incoming.request, answer["result"])
        return answer

    def _await_write(self, incoming: Incoming) -> ServiceAnswer:
        write = _Write(self.context, incoming)
        threading.Thread(target=write.run, daemon=True).start()
        try:
            while True:
                try:
                    return write.answer.result(_PULSE_SECONDS)
                except TimeoutError:
                    self.require_drive()
        finally:
            write.abandon()


class _Write:
    """One write in a thread of its own, which is left behind if the drive stalls."""

    def __init__(self, context: Context, incoming: Incoming) -> None:
        self.answer: Future[ServiceAnswer] = Future()
        self._context = context
        self._incoming = incoming
        self._writer: Writer | None = None
        self._abandoned = False

    def run(self) -> None:
        try:
            self.answer.set_result(self._write())
        except BaseException as error:  # a Tantivy panic is no Exception
            self.answer.set_exception(crashes.explain(error))

    def _write(self) -> ServiceAnswer:
        request = self._incoming.request
        writer = registry.writer_for(self._context, request)
        self._writer = writer
        if self._abandoned:
            writer.abandoned = True
        vault_id = identity.id_of(writer.vault)
        if self._incoming.vault_id not in ("", vault_id):
            raise BadConfig(
                "the service now holds another vault than it did at login",
                "Serve the right vault there, or run `radar-hooks login URL` here again.",
            )
        return {**registry.run(writer, request), "vault_id": vault_id}

    def abandon(self) -> None:
        """Its caller has had an answer, so it must not write when the drive comes back."""
        self._abandoned = True
        if self._writer:
            self._writer.abandoned = True
