"""Call what is really in a host's settings."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial

from radar_hooks.core import outcomes, text
from radar_hooks.core.check import REINSTALL, Check
from radar_hooks.core.errors import RadarError
from radar_hooks.hosts import command
from radar_hooks.hosts.records import EventKind
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.index.records import Sample
from radar_hooks.setup.doctor.probe import Hook
from radar_hooks.vault.context import Context

# The check's name, the event to call, and a function that says what it saw or raises.
Proof = tuple[str, EventKind, Callable[[Hook], str]]


def check_hooks(host: HostSpec, context: Context, sample: Sample | None) -> Iterator[Check]:
    name = f"{host.name} hooks"
    try:
        installed = host.layout.installed_hooks(host)
    except RadarError as error:
        detail = f"{error.message}; {host.title} then drops all of it"
        yield Check(f"{host.name} settings", False, detail, error.fix)
        return
    if host.plugin and context.config["plugin"]:
        plugin = host.plugin_root()
        if not plugin:
            detail = "they are left to the plugin, which is not installed and enabled"
            yield Check(name, False, detail, "Enable it, or run `radar-hooks install --no-plugin`.")
            return
        yield Check(name, True, f"they come from the plugin in {plugin}")
    elif installed.problems:
        yield Check(name, False, f"{host.hooks_file}: {'; '.join(installed.problems)}", REINSTALL)
    else:
        yield Check(name, True, f"{host.hooks_file}: one handler per event")
    root = context.root
    proofs: list[Proof] = [
        ("recall", "prompt", partial(_prove_recall, sample=sample)),
        ("briefing", "start", partial(_prove_briefing, root=root)),
        ("guard", "pre-tool", partial(_prove_guard, root=root)),
        ("read-back", "post-tool", _prove_read_back),
    ]
    yield from _call_each(host, _commands(host, context), proofs)


def check_added_vault(host: HostSpec, context: Context, sample: Sample | None) -> Iterator[Check]:
    """Without a sample, only the guard is called."""
    proofs: list[Proof] = []
    if sample:
        named: Sample = {**sample, "path": context.full_name(sample["path"])}
        proofs.append(("recall", "prompt", partial(_prove_recall, sample=named)))
    proofs.append(("guard", "pre-tool", partial(_prove_guard, root=context.root)))
    with contextlib.suppress(RadarError):  # `check_hooks` reports unreadable settings
        yield from _call_each(host, _commands(host, context), proofs)


def _commands(host: HostSpec, context: Context) -> dict[str, list[str]]:
    if host.plugin and context.config["plugin"]:
        plugin = host.plugin_root()
        return host.plugin.hook_commands(host, plugin) if plugin else {}
    return host.layout.installed_hooks(host).commands


def _call_each(
    host: HostSpec, commands: dict[str, list[str]], proofs: list[Proof]
) -> Iterator[Check]:
    for name, kind, prove in proofs:
        event = host.event(kind)
        if event is None or event not in commands:
            continue
        try:
            detail = prove(Hook(host.wire, event, commands[event]))
        except RadarError as error:
            yield Check.failed(f"{host.name} {name}", error)
        else:
            yield Check(f"{host.name} {name}", True, detail)


def _prove_recall(hook: Hook, sample: Sample | None) -> str:
    if not sample:
        hook.call(prompt="radar-hooks doctor probe").context()  # it may name the cause
        raise RadarError("the hook's answer lacks a note, which was asked for", REINSTALL)
    path = sample["path"]
    answer = hook.call(prompt=sample["prompt"])
    if f"- {text.printable(path)}:" not in answer.context():
        raise RadarError(f"the hook's answer lacks {path}, which was asked for", REINSTALL)
    report = answer.report
    if report.fallback:
        raise RadarError(
            f"semantic is configured, but the hook answered by plain search: {report.fallback}",
            "Run `radar-hooks install --semantic`. "
            "On a slow machine, raise `radar-hooks config deadline_ms`.",
        )
    recalled = f"the installed command recalled {path} in {answer.ms} ms ({report.mode})"
    if report.worker == "warm":
        return f"{recalled}, with a warm worker"
    return f"{recalled}, from a cold start"


def _prove_briefing(hook: Hook, root: str) -> str:
    answer = hook.call(source="startup")
    if text.printable(root) not in answer.context():
        raise RadarError(f"the briefing does not name the vault {root}", REINSTALL)
    if answer.report.outcome != "briefed":
        raise RadarError(
            f"the briefing is incomplete ({answer.report.cause()})",
            "See the other checks. "
            "On a slow machine, raise `radar-hooks config briefing_deadline_ms`.",
        )
    return f"the installed command answered in {answer.ms} ms"


def _prove_guard(hook: Hook, root: str) -> str:
    if not _denies_write(hook, os.path.join(root, ".radar", "probe")):
        raise RadarError("a write into the vault was let through", REINSTALL)
    if _denies_write(hook, os.path.join(tempfile.gettempdir(), "radar-doctor", "probe.md")):
        raise RadarError("a write outside the vault was denied", REINSTALL)
    return "it denied a write into the vault and allowed one outside"


def _denies_write(hook: Hook, path: str) -> bool:
    answer = hook.call(command=f"echo x > {command.quote(path)}")
    if answer.report.outcome not in outcomes.HEALTHY:
        answer.context()  # it raises with the cause
    return answer.denies()


def _prove_read_back(hook: Hook) -> str:
    answer = hook.call(command="true")
    if answer.printed or answer.report.outcome != "ok":
        answer.context()  # it raises with the cause
    return f"the installed command answered in {answer.ms} ms"
