"""The vault as the service holds it: writes on behalf of other machines, and a health verdict from doing the job."""

import functools
import inspect
import itertools
import os
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from pydantic import TypeAdapter

from radar_hooks.base import actor, isolate
from radar_hooks.base.errors import BadConfig, RadarError, Refused, Unreachable
from radar_hooks.base.records import Config
from radar_hooks.mcp_server.toolset import Call, client_name
from radar_hooks.operations import projects, registry
from radar_hooks.service import health
from radar_hooks.vault import identity, writer

Json = dict[str, Any]
_HEALTH_SECONDS = 2  # for which a verdict is reused, since anyone may ask for it
_validator = functools.cache(TypeAdapter)


class Served:
    def __init__(self, config: Config) -> None:
        self.config, self.root = config, config["vault"]
        self._answered = time.monotonic()
        self._health = (float("-inf"), "")
        self._health_turn = threading.Lock()
        threading.Thread(target=self._feel_pulse, daemon=True).start()

    def _feel_pulse(self) -> None:
        for beat in itertools.count():
            os.path.lexists(os.path.join(self.root, f".radar-pulse-{os.getpid()}-{beat}"))
            self._answered = time.monotonic()
            time.sleep(0.5)

    def _check_pulse(self) -> None:
        if time.monotonic() - self._answered > isolate.PATIENCE:
            raise Unreachable(
                "the service's drive does not answer", "Check the mount on the serving machine."
            )

    def health(self) -> str:
        """What is wrong; empty if nothing is."""
        with self._health_turn:
            if time.monotonic() - self._health[0] > _HEALTH_SECONDS:
                try:
                    self._check_pulse()
                    isolate.call(health.prove, self.root, drive=self.root)
                    self._health = (time.monotonic(), "")
                except RadarError as error:
                    self._health = (time.monotonic(), error.message)
            return self._health[1]

    def describe(self) -> Json:
        """Say which vault this is, so that a machine can compare it with its own folder."""
        self._check_pulse()
        return dict(isolate.call(identity.describe, self.root, drive=self.root))

    def execute(self, machine: str, given: Json) -> Json:
        """The token names the machine, and whoever calls over HTTP is an agent."""
        request = {**_checked(given), "root": self.root}
        named = str(request["actor"].get("name", ""))
        trusted = (
            named
            if re.fullmatch(r"process:[\w.-]+", named)
            else actor.label("agent" if ":" in named else named)
        )
        request["actor"] = {"name": trusted if named else "agent", "machine": machine}
        registry.screen(request["operation"], request["arguments"], bool(given.get("allow_secret")))
        self._check_pulse()
        answer: Future[Json] = Future()
        writers: list[writer.Writer] = []

        def work() -> None:
            try:
                writers.append(registry.writer_for(request))
                writers[0].abandoned = answer.cancelled()
                vault_id = identity.id_of(writers[0].vault)
                if request.get("vault_id") and request["vault_id"] != vault_id:
                    fix = "Serve the right vault there, or run `radar-hooks login URL` here again."
                    raise BadConfig("the service now holds another vault than it did at login", fix)
                answer.set_result({**registry.run(writers[0], request), "vault_id": vault_id})
            except BaseException as error:
                if not answer.cancelled():
                    answer.set_exception(isolate.explain(error))

        threading.Thread(target=work, daemon=True).start()
        try:
            while True:
                try:
                    return answer.result(0.5)
                except TimeoutError:
                    self._check_pulse()
        finally:
            answer.cancel()
            for started in writers:
                started.abandoned = True

    # The rest makes this a backend for the MCP tools.

    def look(self, call: Call, function: Callable[..., Any], *args: Any) -> Json:
        self._check_pulse()
        return dict(isolate.call(function, self.root, *args, drive=self.root))

    def write(
        self, call: Call, operation: str, allow_secret: bool = False, **arguments: Any
    ) -> Json:
        given = {
            "operation": operation,
            "arguments": arguments,
            "actor": {"name": client_name(call)},
        }
        return dict(
            self.execute(self.settings(call)["machine"], {**given, "allow_secret": allow_secret})[
                "result"
            ]
        )

    def settings(self, call: Call) -> Json:
        request = call.request_context.request
        assert request
        return {**self.config, "machine": request.scope["machine"], "projects": {}, "service": ""}

    def project(self, call: Call, name: str) -> Json:
        return self.look(call, projects.project_named, name)

    def folder(self) -> str:
        return ""


def _checked(given: Json) -> Json:
    request = {"actor": {}, "now": time.time(), "id": os.urandom(8).hex(), **given}
    operation = request.get("operation")
    if (
        not isinstance(operation, str)
        or operation not in registry.OPERATIONS
        or operation in registry.FOR_PEOPLE
    ):
        raise Refused(
            f"the service offers no operation {operation!r}", "Upgrade it if this machine is newer."
        )
    try:
        function = registry.function_of(operation)
        for name, value in list(
            inspect.signature(function).bind(None, **request["arguments"]).arguments.items()
        )[1:]:
            _validator(function.__annotations__[name]).validate_python(value, strict=True)
        if not re.fullmatch(r"[0-9a-f]{16}", request["id"]) or not isinstance(
            request["actor"], dict
        ):
            raise ValueError("its id or actor is malformed")
        # Text from an outbox keeps the time at which it was written, but nothing comes from the future.
        return {**request, "now": max(0.0, min(time.time(), float(request["now"])))}
    except (TypeError, KeyError, ValueError) as error:
        why = str(error).partition("\n")[0]
        raise Refused(
            f"cannot use that {operation} request: {why}", "Send what the command line sends."
        ) from error
