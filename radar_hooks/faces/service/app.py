"""The write service: its routes, MCP over streamable HTTP, and the server that runs them."""

import functools
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from http import HTTPStatus

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp

from radar_hooks import __version__
from radar_hooks.core import crashes
from radar_hooks.core.errors import Refused, Unreachable
from radar_hooks.core.settings.records import Config
from radar_hooks.faces.mcp import server
from radar_hooks.faces.service import incoming, middleware
from radar_hooks.faces.service.backend import HeldVault, ServiceAnswer
from radar_hooks.faces.service.copies import Copies
from radar_hooks.faces.service.mcp_over_http import OverHttp
from radar_hooks.faces.service.other_machines import OtherMachines
from radar_hooks.handover.projects.publish import ingest
from radar_hooks.runtime import version
from radar_hooks.setup.jobs import run, status
from radar_hooks.vault.context import Context

_EVERY_ADDRESS = ("0.0.0.0", "::")


class Routes:
    """The middleware has put the owner of the token into each request's scope, as "machine"."""

    def __init__(self, vault: HeldVault) -> None:
        self._vault = vault
        self._copies = Copies(vault)

    async def health(self, request: Request) -> JSONResponse:
        try:
            version.check()
            problem = await run_in_threadpool(self._vault.problem)
        except Exception as error:
            problem = crashes.explain(error).message
        body: dict[str, object] = {"ok": not problem}
        if request.scope["machine"]:  # strangers get no details
            body.update(_introduction(request), problem=problem)
        if problem:
            return JSONResponse(body, HTTPStatus.SERVICE_UNAVAILABLE)
        return JSONResponse(body)

    async def whoami(self, request: Request) -> JSONResponse:
        return JSONResponse(_introduction(request))

    async def vault(self, request: Request) -> JSONResponse:
        return await _answer(self._vault.describe)

    async def write(self, request: Request) -> JSONResponse:
        body = await request.body()
        return await _answer(lambda: self._execute(request, incoming.json_object(body)))

    async def ingest(self, request: Request) -> JSONResponse:
        body = await request.body()

        def work() -> Mapping[str, object]:
            given = {"operation": ingest.name, "arguments": incoming.json_object(body)}
            return self._execute(request, given)["result"]

        return await _answer(work)

    async def changes(self, request: Request) -> JSONResponse:
        body = await request.body()
        return await _answer(lambda: {**self._copies.changes(body), "version": __version__})

    async def files(self, request: Request) -> JSONResponse:
        body = await request.body()
        return await _answer(lambda: {**self._copies.files(body), "version": __version__})

    def _execute(self, request: Request, given: incoming.Json) -> ServiceAnswer:
        parsed = incoming.parse(given, self._vault.context.root, request.scope["machine"])
        return self._vault.execute(parsed)


def _introduction(request: Request) -> dict[str, str]:
    return {"service": "radar-hooks", "machine": request.scope["machine"], "version": __version__}


@functools.lru_cache(maxsize=1)
def _check_every_module(second: int) -> None:
    """Once a second is enough. It takes hundreds of file calls, and all requests wait for them."""
    version.check()


async def _answer(work: Callable[[], Mapping[str, object]]) -> JSONResponse:
    try:
        version.check(thorough=False)
        _check_every_module(int(time.monotonic()))
        return JSONResponse({"service": "radar-hooks", **await run_in_threadpool(work)})
    except Refused as error:
        return middleware.failure(HTTPStatus.BAD_REQUEST, error)
    except Exception as error:
        return middleware.failure(HTTPStatus.SERVICE_UNAVAILABLE, crashes.explain(error))


def application(context: Context, hosts: Sequence[str], rate: int) -> ASGIApp:
    vault = HeldVault(context)
    routes = Routes(vault)
    mcp = OverHttp(server.server(OtherMachines(vault)))
    mcp.custom_route("/health", ["GET"])(routes.health)
    mcp.custom_route("/whoami", ["GET"])(routes.whoami)
    mcp.custom_route("/vault", ["GET"])(routes.vault)
    mcp.custom_route("/write", ["POST"])(routes.write)
    mcp.custom_route("/ingest", ["POST"])(routes.ingest)
    mcp.custom_route("/copy/changes", ["POST"])(routes.changes)
    mcp.custom_route("/copy/files", ["POST"])(routes.files)
    # Our middleware checks Host and Origin for all routes alike.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    app = mcp.streamable_http_app(
        stateless_http=True, json_response=True, transport_security=unchecked
    )
    return middleware.RequestChecks(app, hosts, rate)


def _run_janitor_for_ever(context: Context) -> None:
    while True:
        run.run(context, "janitor")
        time.sleep(status.MINUTES["janitor"] * 60)


def serve(
    context: Context, address: str, port: int, hosts: Sequence[str], rate: int, janitor: bool
) -> None:
    host_names = list(hosts)
    if address not in _EVERY_ADDRESS:
        host_names.append(address)
    # Whoever started the service is not its caller, and it never writes through another.
    # A token opens this vault, and no other that the serving machine has.
    alone: Config = {**context.config, "service": "", "vaults": {}}
    context = context.but(config=alone, actor=None, folder="")
    app = application(context, host_names, rate)
    version.watch()
    if janitor:
        threading.Thread(target=_run_janitor_for_ever, args=(context,), daemon=True).start()
    try:
        uvicorn.run(
            app,
            host=address,
            port=port,
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=5,
        )
    except SystemExit as error:
        raise Unreachable(
            f"cannot listen on {address} port {port}", "Choose another with --port."
        ) from error
