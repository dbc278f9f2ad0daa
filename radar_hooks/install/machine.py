"""Set a machine up, and undo that."""

import contextlib
import os
import shutil
from pathlib import Path

from radar_hooks.base import config, isolate, local, text
from radar_hooks.base.errors import BadConfig, Refused, Unreachable
from radar_hooks.base.fastjson import Json
from radar_hooks.hosts import registration
from radar_hooks.hosts.claude import plugin
from radar_hooks.hosts.settings_file import Change
from radar_hooks.hosts.spec import HOSTS
from radar_hooks.operations import outbox
from radar_hooks.vault import create as setup
from radar_hooks.vault import identity, marker


class Installation:
    """Everything that can be refused is refused before anything is written."""

    def __init__(
        self, vault: str | None, hosts: tuple[str, ...], by_plugin: bool | None = None
    ) -> None:
        self.stored, self._damaged = _stored()
        given = vault or os.environ.get("RADAR_VAULT") or self.stored.get("vault")
        if not given:
            raise Refused(
                "cannot install: no vault is known", "Name the folder of your notes with --vault."
            )
        if self.stored.get("format", config.FORMAT) > config.FORMAT:
            raise Refused(
                f"cannot install: a newer radar-hooks wrote {config.path()}", "Upgrade radar-hooks."
            )
        self.root = os.path.abspath(os.path.expanduser(given))
        self._real_root = self.root
        names = hosts or [name for name, host in HOSTS.items() if host.present] or ["claude"]
        self.hosts = [HOSTS[name] for name in dict.fromkeys(names)]
        self._by_plugin = (
            bool(self.stored.get("plugin") and plugin.root()) if by_plugin is None else by_plugin
        )
        self._changes()

    def _changes(self) -> list[Change]:
        changes = []
        for host in self.hosts:
            if host.name == "claude" and self._by_plugin:
                changes += [
                    c
                    for path in (host.hooks_file, host.mcp_file)
                    for c in registration.unregister(host, path)
                ]
            else:
                changes += registration.register(host)
        return changes

    @property
    def advice(self) -> list[str]:
        return [host.advice for host in self.hosts if host.advice]

    def prepare_vault(self, create: bool, dry_run: bool) -> list[str]:
        steps: list[str] = isolate.call(setup.prepare, self.root, create, dry_run, drive=self.root)
        self._real_root = os.path.realpath(self.root)
        return steps

    def register(self, dry_run: bool) -> list[str]:
        files = self.stored.get("hosts", {})
        for host in self.hosts:
            files[host.name] = list(
                dict.fromkeys([*files.get(host.name, []), str(host.hooks_file), str(host.mcp_file)])
            )
        machine = (
            os.environ.get("RADAR_MACHINE") or self.stored.get("machine") or config.host_name()
        )
        values = {
            "vault": self.root,
            "vault_real": self._real_root,
            "machine": machine,
            "hosts": files,
        }
        moved = self._repoint_outbox(dry_run)
        if not dry_run:
            if self._damaged:
                shutil.copyfile(config.path(), config.path() + ".damaged")
            config.save({**self.stored, **values, "plugin": self._by_plugin})
            plugin.write_pointer()
        return [
            f"write {config.path()} (this machine is `{machine}`)",
            *moved,
            *_apply(self._changes(), dry_run),
        ]

    def _repoint_outbox(self, dry_run: bool) -> list[str]:
        """A vault that still answers is another vault, and keeps its claim to the text."""
        old = self.stored.get("vault")
        if not old or old == self.root or not outbox.knows(old):
            return []
        try:
            isolate.call(_reach, old, drive=old)
        except Unreachable:
            waiting = len(outbox.waiting(old))
            if not isolate.call(identity.has_moved, old, self.root, drive=self.root):
                step = f"keep {text.count(waiting, 'waiting text')} for {old}, since {self.root} is another vault"
                return [step] if waiting else []
            if not dry_run:
                outbox.repoint(old, self.root)
            step = f"redirect {text.count(waiting, 'waiting text')} to {self.root}, since {old} is unreachable"
            return [step] if waiting else []
        return []


def _reach(root: str) -> None:
    with contextlib.suppress(BadConfig):  # it is there, whatever its settings say
        marker.reach(root)


def remove(hosts: tuple[str, ...], dry_run: bool) -> list[str]:
    """The config stays, and so does state that may hold text not yet written."""
    values, _ = _stored()
    files = values.get("hosts", {})
    changes = []
    for name in hosts or HOSTS:
        recorded = files.pop(name, [])
        for path in dict.fromkeys(
            [*map(Path, recorded), HOSTS[name].hooks_file, HOSTS[name].mcp_file]
        ):
            changes += registration.unregister(HOSTS[name], path)
    steps = _apply(changes, dry_run)
    if "claude" in (hosts or HOSTS):
        steps += ["leave the plugin idle; `claude plugin uninstall radar-hooks` removes it"] * bool(
            plugin.root()
        )
        if not dry_run:
            local.remove(plugin.pointer_path())
    if not files and os.path.isdir(local.cache_path()):
        steps.append(f"remove the index in {local.cache_path()}")
        if not dry_run:
            shutil.rmtree(local.cache_path(), ignore_errors=True)
    if values and not dry_run:
        with contextlib.suppress(Refused):
            config.save(values)
    return steps


def _stored() -> tuple[Json, bool]:
    """The config, and whether it was damaged."""
    try:
        values = config.stored()
        config.complete(values)
    except BadConfig:
        return {}, True
    return values, False


def _apply(changes: list[Change], dry_run: bool) -> list[str]:
    steps = []
    for change in changes:
        backup = None if dry_run else change.apply()
        steps.append(f"update {change.path}" + (f" (backup: {backup.name})" if backup else ""))
    return steps
