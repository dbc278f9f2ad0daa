from urllib.parse import urlsplit

import click

from radar_hooks.core.errors import BadConfig, Refused, Unreachable
from radar_hooks.core.settings import config
from radar_hooks.core.store import kinds, local
from radar_hooks.faces.cli.shared import calls, output, stdin
from radar_hooks.operations.delivery import handshake, routing, service_client

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@click.command("login")
@click.argument("url")
def command(url: str) -> None:
    """Send this machine's writes through a service. The token comes on stdin.

    Example: radar-hooks login https://notes.example.org
    """
    url = service_client.checked_url(url)
    token = _read_token()
    machine = handshake.greet(url, token)
    binding = _compare_vaults(url, token)
    local.write_bytes(service_client.token_path(), token.encode(), durable=True)
    routing.forget()
    if binding:
        routing.bind(binding)
    config.save({**config.stored(), "service": url, "machine": machine})
    if url.startswith("http:") and urlsplit(url).hostname not in _LOOPBACK:
        output.warn("without https, the token and the notes cross the network in the clear.")
    lines = [f"Logged in to {url} as {machine}."]
    if not binding and not _is_set_up():
        lines.append("`radar-hooks install` now needs no folder: it keeps a read-only copy.")
    output.report({"service": url, "machine": machine}, lines)


def _read_token() -> str:
    if stdin.is_terminal():
        token: str = click.prompt("Token", hide_input=True).strip()
    else:
        token = stdin.read("token").strip()
    if not token or not token.isascii() or not token.isprintable():
        fix = "Make one on the serving machine with `radar-hooks token add NAME`."
        raise Refused("that is no token", fix)
    return token


def _compare_vaults(url: str, token: str) -> routing.Binding | None:
    """Refuse a service that holds another vault. If we cannot tell yet, the first write does."""
    try:
        context = calls.context()
    except BadConfig:
        return None
    if context.vault_name and kinds.is_copy(context.installed_root):
        raise Refused(
            f"cannot log in for `{context.vault_name}`: the first vault comes from a service",
            "A machine has one service, so write to this vault through its folder.",
        )
    root = context.root
    held = routing.ask(url, token)
    try:
        same = routing.holds(context, held)
    except Unreachable as error:
        if not context.installed_root:  # a machine without a mount has no other vault to mean
            return routing.Binding(url, root, held, None)
        output.warn(f"writes wait until the two vaults can be compared: {error.message}")
        return None
    if not same:
        fix = "Run `radar-hooks install --vault FOLDER` with its vault first. "
        fix += routing.SYNCED_COPY_FIX
        if kinds.is_copy(context.root):
            fix = "Run `radar-hooks logout` first, which removes this copy."
        raise Refused(f"cannot log in: the service at {url} holds another vault than {root}", fix)
    return routing.Binding(url, root, held, routing.id_in_folder(context))


def _is_set_up() -> bool:
    try:
        calls.context()
    except BadConfig:
        return False
    return True
