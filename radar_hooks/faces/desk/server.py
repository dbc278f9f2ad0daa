"""The desk's application, and the server that runs it on loopback."""

import contextlib
import importlib
import pkgutil
import socket
import threading
import webbrowser
from collections.abc import Callable
from http import HTTPStatus

import uvicorn
from starlette.applications import Starlette
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from radar_hooks.faces.desk import pages, routes, templating
from radar_hooks.faces.desk.access import Access, Keys
from radar_hooks.faces.desk.state import Desks
from radar_hooks.runtime import client, spawn, version
from radar_hooks.vault.context import Context


def page_routes() -> list[BaseRoute]:
    found: list[BaseRoute] = []
    for module in pkgutil.iter_modules(pages.__path__, f"{pages.__name__}."):
        found += getattr(importlib.import_module(module.name), "ROUTES", [])
    return found


def application(context: Context, keys: Keys) -> ASGIApp:
    static = Mount("/static", StaticFiles(directory=templating.STATIC))
    app = Starlette(
        routes=[*page_routes(), static],
        exception_handlers={HTTPStatus.NOT_FOUND: routes.not_found},
    )
    app.router.redirect_slashes = False  # it would lead to an address without the base
    app.state.desks = Desks(context, keys)
    return Access(app, keys)


def serve(context: Context, announce: Callable[[str], None], open_browser: bool) -> None:
    """Listen on a free port, announce the address, and answer until Ctrl-C."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        keys = Keys(port=listener.getsockname()[1])
        spawn.warm_up(client.JOBS)
        settings = uvicorn.Config(
            application(context, keys),
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        version.watch()
        with contextlib.suppress(KeyboardInterrupt):
            announce(keys.address(keys.token, context.vault_name))
            if open_browser:
                address = keys.address(keys.ticket, context.vault_name)
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            uvicorn.Server(settings).run([listener])
