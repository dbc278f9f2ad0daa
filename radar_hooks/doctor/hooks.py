"""Call what is really in a host's settings."""

import os
import tempfile
from collections.abc import Iterator
from typing import Any

from radar_hooks.base import local, outcomes, text
from radar_hooks.base.check import REINSTALL, Check
from radar_hooks.base.errors import RadarError
from radar_hooks.base.records import Config
from radar_hooks.doctor import probe
from radar_hooks.hosts import command, registration
from radar_hooks.hosts.claude import plugin
from radar_hooks.hosts.settings_file import SettingsFile
from radar_hooks.hosts.spec import Host

Json = dict[str, Any]


def examine(host: Host, config: Config, sample: Json) -> Iterator[Check]:
    try:
        file = SettingsFile(host.hooks_file, host.allows_comments)
    except RadarError as error:
        yield Check(
            f"{host.name} settings",
            False,
            f"{error.message}; {host.title} then drops all of it",
            error.fix,
        )
        return
    if host.name == "claude" and config["plugin"]:
        yield from _through_plugin(host, config, sample)
        return
    handlers = {}
    problems = [] if file.is_utf8 else ["it is not saved as UTF-8"]
    for event, wanted in host.groups().items():
        found = list(registration.our_handlers(file.values, event))
        if len(found) != 1:
            problems.append(
                f"{event} is {f'registered {len(found)} times' if found else 'not registered'}"
            )
        for group, handler in found[:1]:
            handlers[event] = handler
            problems += [f"{event} {problem}" for problem in _inert(host, group, handler, wanted)]
    detail = "; ".join(problems) or "one handler per event"
    yield Check(
        f"{host.name} hooks",
        not problems,
        f"{host.hooks_file}: {detail}",
        REINSTALL if problems else "",
    )
    yield from _attempts(host, handlers, config, sample)


def _through_plugin(host: Host, config: Config, sample: Json) -> Iterator[Check]:
    if not (root := plugin.root()):
        fix = "Enable it, or run `radar-hooks install --no-plugin`."
        yield Check(
            "claude hooks",
            False,
            "they are left to the plugin, which is not installed and enabled",
            fix,
        )
        return
    yield Check("claude hooks", True, f"they come from the plugin in {root}")
    hooks = local.read_json(str(root / "hooks" / "hooks.json")).get("hooks", {})
    commands = {event: groups[0]["hooks"][0]["command"] for event, groups in hooks.items()}
    line = {
        e: c.replace('"${CLAUDE_PLUGIN_ROOT}', f'{command.quote(str(root))}"')
        for e, c in commands.items()
    }
    handlers = {
        event: {"command": "sh", "args": ["-c", line.get(event, "exit 1")]}
        for event in host.wire.events
    }
    yield from _attempts(host, handlers, config, sample)


def _attempts(
    host: Host, handlers: dict[str, Json], config: Config, sample: Json
) -> Iterator[Check]:
    config = {**config, "wire": host.wire}
    for name, kind, attempt in _ATTEMPTS:
        event = host.event(kind)
        if event in handlers:
            try:
                yield Check(
                    f"{host.name} {name}", True, attempt(handlers[event], event, config, sample)
                )
            except RadarError as error:
                yield Check.failed(f"{host.name} {name}", error)


def _inert(host: Host, group: Json, handler: Json, wanted: Json) -> Iterator[str]:
    if "args" in handler and not host.exec_form:
        yield f"has `args`, which {host.title} ignores"
    timeout, least = handler.get("timeout", 10**6), wanted["hooks"][0]["timeout"] / 10
    if type(timeout) not in (int, float) or timeout < least:
        yield f"has the timeout {timeout!r}, which drops or cuts off the hook"
    if handler.get("type") != "command":
        yield "is not of the type `command`"
    for key in ("if", "async"):
        if handler.get(key):
            yield f"has an `{key}` field, which keeps its answer from the model"
    if group.get("matcher") not in (None, "", "*", wanted.get("matcher")):
        yield f"has the matcher {group['matcher']!r}, which leaves out some of its calls"


def _recall(handler: Json, event: str, config: Config, sample: Json) -> str:
    answer = probe.run(handler, event, {"prompt": sample.get("prompt", "radar-hooks doctor probe")})
    context = answer.context(event)
    if not sample or f"- {text.printable(sample['path'])}:" not in context:
        raise RadarError(
            f"the hook's answer lacks {sample.get('path', 'a note')}, which was asked for",
            REINSTALL,
        )
    if why := answer.outcome.get("fallback"):
        fix = "Run `radar-hooks install --semantic`. On a slow machine, raise `radar-hooks config deadline_ms`."
        raise RadarError(
            f"semantic is configured, but the hook answered by plain search: {why}", fix
        )
    return f"the installed command recalled {sample['path']} in {answer.ms} ms ({answer.outcome.get('mode')})"


def _briefing(handler: Json, event: str, config: Config, sample: Json) -> str:
    answer = probe.run(handler, event, {"source": "startup"})
    if text.printable(config["vault"]) not in answer.context(event):
        raise RadarError(f"the briefing does not name the vault {config['vault']}", REINSTALL)
    if answer.outcome.get("outcome") != "briefed":
        fix = "See the other checks. On a slow machine, raise `radar-hooks config briefing_deadline_ms`."
        raise RadarError(f"the briefing is incomplete ({answer.cause()})", fix)
    return f"the installed command answered in {answer.ms} ms"


def _guard(handler: Json, event: str, config: Config, sample: Json) -> str:
    def denies(path: str) -> bool:
        call = {
            "tool_name": config["wire"].shell_tools[0],
            "tool_input": {"command": f"echo x > {command.quote(path)}"},
        }
        answer = probe.run(handler, event, call)
        if answer.outcome.get("outcome") not in outcomes.HEALTHY:
            answer.context(event)
        reason = answer.output.get("reason") or answer.output.get("hookSpecificOutput", {}).get(
            "permissionDecisionReason"
        )
        return bool(
            answer.output == config["wire"].denial(event, reason)
        )  # another host's form is ignored

    if not denies(os.path.join(config["vault"], ".radar", "probe")):
        raise RadarError("a write into the vault was let through", REINSTALL)
    if denies(os.path.join(tempfile.gettempdir(), "radar-doctor", "probe.md")):
        raise RadarError("a write outside the vault was denied", REINSTALL)
    return "it denied a write into the vault and allowed one outside"


def _verifier(handler: Json, event: str, config: Config, sample: Json) -> str:
    answer = probe.run(
        handler,
        event,
        {"tool_name": config["wire"].shell_tools[0], "tool_input": {"command": "true"}},
    )
    if answer.outcome.get("outcome") != "ok":
        answer.context(event)
    return f"the installed command answered in {answer.ms} ms"


_ATTEMPTS = (
    ("recall", "prompt", _recall),
    ("briefing", "start", _briefing),
    ("guard", "pre-tool", _guard),
    ("read-back", "post-tool", _verifier),
)
