"""OpenCode's `permission`. Its `external_directory` would also allow writes to the vault."""

import json
from collections.abc import Iterator
from fnmatch import fnmatchcase

from radar_hooks.hosts.opencode import places
from radar_hooks.hosts.opencode.settings import settings_files
from radar_hooks.hosts.settings.grants import REPLACING_TOOLS, THROUGH_OUR_TOOL, Entry, Grants, Wish
from radar_hooks.hosts.settings.settings_file import lenient_values
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import object_field


def grants(host: HostSpec, wish: Wish) -> Grants:
    found = Grants(reading=THROUGH_OUR_TOOL)
    path = host.mcp_file
    if not isinstance(lenient_values(path).get("permission", {}), dict):
        found.overruled.append(f"permission in {path}")  # one word for every tool
        found.remark = "That one word decides about every other tool too"
        return found
    server = host.layout.server_name(host)
    rules = _restrictions(host)
    for tool, purpose in wish.tools().items():
        name = f"{server}_{tool}"
        # The last rule that matches wins, so ours would beat the person's.
        stricter = [where for pattern, where in rules.items() if fnmatchcase(name, pattern)]
        found.overruled += [where for where in stricter if where not in found.overruled]
        if not stricter:
            keys = ("permission", name)
            entry = Entry(form="value", path=str(path), keys=keys, text="allow", purpose=purpose)
            found.entries.append(entry)
    if wish.level != "write":
        found.remark = (
            "It also runs the tools that only add text, unless your settings say otherwise"
        )
        for name in _unruled(host):
            keys = ("permission", name)
            entry = Entry(form="value", path=str(path), keys=keys, text="ask", purpose="ask")
            found.entries.append(entry)
    return found


def headless_variables(host: HostSpec) -> dict[str, str]:
    """`run` refuses whatever it would have to ask about."""
    rules = dict.fromkeys(_unruled(host), "allow")
    return {places.variable(host.program, "PERMISSION"): json.dumps(rules)}


def _unruled(host: HostSpec) -> list[str]:
    """Return the replacing tools that no pattern of the person's decides about.

    A rule for `*` is only a default, unless it denies. An `allow` for the very tool may be ours.
    """
    server = host.layout.server_name(host)
    names = [f"{server}_{tool}" for tool in REPLACING_TOOLS]
    patterns = []
    for pattern, action, _where in _rules(host):
        is_default = pattern == "*" or pattern in names
        if not is_default or action not in ("allow", "ask"):
            patterns.append(pattern)
    return [name for name in names if not any(fnmatchcase(name, one) for one in patterns)]


def _restrictions(host: HostSpec) -> dict[str, str]:
    """Return where each restricting pattern stands. To ask about everything is only a default."""
    server = host.layout.server_name(host)
    questions = {"*", *(f"{server}_{tool}" for tool in REPLACING_TOOLS)}
    found = {}
    for pattern, action, where in _rules(host):
        # A question about one tool may be ours. If it is not, no entry of ours replaces it.
        if action != "allow" and not (action == "ask" and pattern in questions):
            found[pattern] = where
    return found


def _rules(host: HostSpec) -> Iterator[tuple[str, object, str]]:
    """Yield each pattern with its action, and where it stands."""
    for path in settings_files(host):
        values = lenient_values(path)
        rules = values.get("permission")
        if isinstance(rules, str):
            rules = {"*": rules}
        if isinstance(rules, dict):
            for pattern, action in rules.items():
                yield pattern, action, f"permission.{pattern} in {path}"
        for pattern, is_on in object_field(values, "tools").items():
            if is_on is False:
                yield pattern, "deny", f"tools.{pattern} in {path}"
