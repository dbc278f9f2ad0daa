"""The write service: MCP over streamable HTTP, writes for the command line, an ingest endpoint and a health verdict."""

import json
import threading
import time
from collections.abc import Sequence
from typing import Any

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp

from radar_hooks import __version__
from radar_hooks.base.errors import RadarError, Refused, Unreachable
from radar_hooks.base.records import Config
from radar_hooks.jobs import run, status
from radar_hooks.mcp_server import server
from radar_hooks.service import middleware
from radar_hooks.service.backend import Served

Json = dict[str, Any]


def application(config: Config, hosts: Sequence[str], rate: int) -> ASGIApp:
    served = Served(config)
    mcp = server.server(served)

    async def health(request: Request) -> JSONResponse:
        problem = await run_in_threadpool(served.health)
        machine = request.scope["machine"]
        more = {
            "service": "radar-hooks",
            "machine": machine,
            "version": __version__,
            "problem": problem,
        }
        return JSONResponse(
            {"ok": not problem, **(more if machine else {})}, 503 if problem else 200
        )

    async def whoami(request: Request) -> JSONResponse:
        return JSONResponse(
            {"service": "radar-hooks", "machine": request.scope["machine"], "version": __version__}
        )

    async def vault(request: Request) -> JSONResponse:
        try:
            description = await run_in_threadpool(served.describe)
        except RadarError as error:
            return middleware.failure(503, error)
        return JSONResponse({"service": "radar-hooks", **description})

    async def write(request: Request) -> JSONResponse:
        try:
            given = _object(await request.body())
            ingesting = request.url.path == "/ingest"
            given = {"operation": "ingest", "arguments": given} if ingesting else given
            answer = await run_in_threadpool(served.execute, request.scope["machine"], given)
        except RadarError as error:
            return middleware.failure(400 if isinstance(error, Refused) else 503, error)
        return JSONResponse(
            {"service": "radar-hooks", **(answer["result"] if ingesting else answer)}
        )

    routes = (
        ("/health", "GET", health),
        ("/whoami", "GET", whoami),
        ("/vault", "GET", vault),
        ("/write", "POST", write),
        ("/ingest", "POST", write),
    )
    for path, method, handler in routes:
        mcp.custom_route(path, [method])(handler)
    # The doorman checks Host and Origin for all routes alike.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    app = mcp.streamable_http_app(
        stateless_http=True, json_response=True, transport_security=unchecked
    )
    return middleware.Doorman(app, hosts, rate)


def _object(body: bytes) -> Json:
    try:
        if isinstance(given := json.loads(body), dict):
            return given
    except (ValueError, RecursionError):
        pass
    raise Refused("the request is not a JSON object", "Send one.")


def _tidy_for_ever(config: Config) -> None:
    while True:
        run.run({**config, "service": ""}, "janitor")
        time.sleep(status.MINUTES["janitor"] * 60)


def serve(
    config: Config, address: str, port: int, hosts: Sequence[str], rate: int, janitor: bool
) -> None:
    app = application(
        config, [*hosts, *([address] if address not in ("0.0.0.0", "::") else [])], rate
    )
    if janitor:
        threading.Thread(target=_tidy_for_ever, args=(config,), daemon=True).start()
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
