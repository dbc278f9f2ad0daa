"""Tell whether a person or a host's agent runs us. This is no security boundary."""

import getpass
import os
from contextvars import ContextVar

from radar_hooks import hosts
from radar_hooks.core.actor import Actor, label
from radar_hooks.runtime.rights import has_terminal

_ANY_AGENT = "AI_AGENT"  # set by hosts that we may not know
# A kept worker has no terminal of its own, so the command that it runs says this.
CALLER_HAS_TERMINAL = ContextVar("caller_has_terminal", default=False)


def current(machine: str) -> Actor:
    is_at_terminal = CALLER_HAS_TERMINAL.get() or has_terminal()
    if running_host() or os.environ.get(_ANY_AGENT) or not is_at_terminal:
        return agent(machine)
    try:
        user = getpass.getuser()
    except (KeyError, OSError, ImportError):
        user = "unknown"
    return Actor(f"human:{label(user)}", label(machine))


def agent(machine: str, client: str = "") -> Actor:
    return Actor(label(client or _agent_name()), label(machine))


def name_of_client(client: str) -> str:
    """Return how an MCP client signs, so that a host has one name in its tools and its shell."""
    for host in hosts.NAMES:
        wire = hosts.find(host)
        if client.startswith(wire.mcp_client_names):
            return wire.actor_name or host
    return client


def sandbox_hint() -> str:
    """Return advice for an agent whose command may have failed in its host's sandbox."""
    host = running_host()
    if host is None or not hosts.find(host).shell_is_sandboxed:
        return ""
    title = hosts.load(host).title
    return f"{title}'s sandbox may be the cause. The radar MCP tools run outside it: use those."


def _agent_name() -> str:
    host = running_host()
    if host is None and not os.environ.get(_ANY_AGENT):
        host = _surrounding_host()
    if host is None:
        return "agent"
    return hosts.find(host).actor_name or host


def running_host() -> str | None:
    for host in hosts.NAMES:
        if _any_set(hosts.find(host).shell_variables):
            return host
    return None


def _surrounding_host() -> str | None:
    for host in hosts.NAMES:
        if _any_set(hosts.find(host).terminal_variables):
            return host
    return None


def _any_set(variables: tuple[str, ...]) -> bool:
    return any(os.environ.get(variable) for variable in variables)
