"""Set a machine up, and undo that."""

import contextlib
import os
import shutil
from pathlib import Path

from radar_hooks import hosts
from radar_hooks.core import text
from radar_hooks.core.errors import BadConfig, Refused, Unreachable
from radar_hooks.core.fastjson import Json
from radar_hooks.core.settings import config
from radar_hooks.core.store import kinds, migrations, tidying
from radar_hooks.core.store.kind import CACHE
from radar_hooks.hosts.settings import interpreters
from radar_hooks.hosts.settings.grants import Level, Wish
from radar_hooks.hosts.settings.settings_file import Change, read_bytes, require_writable
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.operations.delivery import fetching, outbox
from radar_hooks.operations.local_copy import folder as copy_folder
from radar_hooks.runtime import isolate
from radar_hooks.setup.install import ledger, permissions
from radar_hooks.setup.install.applying import Applier
from radar_hooks.vault import identity, marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.create import prepare


class Installation:
    """Everything that can be refused is refused before anything is written."""

    def __init__(
        self,
        vault: str | None,
        names: tuple[str, ...],
        by_plugin: bool | None = None,
        level: Level = "read",
    ) -> None:
        self.stored, self._damaged = _stored()
        given = vault or os.environ.get("RADAR_VAULT") or self.stored.get("vault")
        if not given and self.stored.get("service"):
            given = fetching.root_for(self.stored["service"])
        if not given:
            raise Refused(
                "cannot install: no vault is known",
                "Name the folder of your notes with --vault, or run `radar-hooks login URL` first.",
            )
        if self.stored.get("format", config.FORMAT) > config.FORMAT:
            raise Refused(
                f"cannot install: a newer radar-hooks wrote {config.path()}", "Upgrade radar-hooks."
            )
        self.root = os.path.abspath(os.path.expanduser(given))
        self._real_root = self.root
        self.hosts = _choose_hosts(names)
        if by_plugin is None:
            has_plugin = any(host.plugin_root() for host in hosts.load_all())
            by_plugin = has_plugin and bool(self.stored.get("plugin"))
        self._by_plugin = by_plugin
        self._level = level
        try:
            self._refuse_unusable_settings()
        except Refused as error:
            if len(self.hosts) > 1:
                error.fix += " To set up only some hosts meanwhile, name each with --host."
            raise

    def _refuse_unusable_settings(self) -> None:
        """Working out the changes finds what is wrong, before any file is touched."""
        for change in self._changes():
            require_writable(change.path)
        wish = Wish(level=self._level, folders=(), by_plugin=self._by_plugin)
        for host in self.hosts:
            edit = permissions.plan(host, permissions.wanted(host, wish), ledger.load())
            for path in {entry.path for entry in edit.new}:
                require_writable(Path(path))

    def _wish(self, dry_run: bool) -> Wish:
        context = Context.of(self.root, machine=self.machine, vaults=self.stored.get("vaults", {}))
        folders = permissions.all_open_folders(context, self._level)
        if dry_run and self._level != "none" and not _answers(self.root):
            folders = (self.root, *folders)  # a dry run has not made it a vault
        return Wish(level=self._level, folders=folders, by_plugin=self._by_plugin)

    def _changes(self) -> list[Change]:
        changes = []
        for host in self.hosts:
            if host.plugin and self._by_plugin:
                changes += _unregister(host, [])
            else:
                changes += host.layout.register(host)
        return changes

    @property
    def advice(self) -> list[str]:
        advice = [host.advice for host in self.hosts if host.advice]
        if self.replaced and not kinds.is_copy(self.replaced):
            advice.append(
                f"This replaces the vault {self.replaced}, whose notes stay where they are but "
                "are no longer recalled. To have both, install the one that you write to, and "
                "add the other with `radar-hooks vault add NAME FOLDER`."
            )
        return advice

    @property
    def replaced(self) -> str:
        """Return the vault that was in use so far, unless it is this one under another name."""
        if self._is_same(self.stored.get("vault"), self.stored.get("vault_real")):
            return ""
        return str(self.stored.get("vault", ""))

    def _is_same(self, *folders: str | None) -> bool:
        return self.root in folders or self._real_root in folders

    def prepare_vault(self, create: bool, dry_run: bool) -> list[str]:
        if self.stored and not dry_run:
            migrations.migrate_machine()
        if kinds.is_copy(self.root):
            steps = self._fetch_copy(dry_run)
        else:
            steps = isolate.call(prepare, self.root, create, dry_run, drive=self.root)
        self._real_root = os.path.realpath(self.root)
        for name, added in self.stored.get("vaults", {}).items():
            if self._is_same(added["folder"], added.get("real")):
                raise Refused(
                    f"cannot install {self.root} as the first vault: it is the vault `{name}`",
                    f"Run `radar-hooks vault remove {name}` first.",
                )
        return steps

    def _fetch_copy(self, dry_run: bool) -> list[str]:
        url = self.stored.get("service", "")
        try:
            if not dry_run:
                fetching.update(url, self.root)
        except Unreachable as error:
            if self.root != self.stored.get("vault") or not _answers(self.root):
                error.fix += " Then install again, which goes on where the copy stopped."
                raise
            return [f"leave the copy in {self.root} as it is: {error.message}"]  # as in an upgrade
        return [f"keep a read-only copy of the vault at {url} in {self.root}"]

    @property
    def context(self) -> Context:
        """The config does not name this vault until it is registered."""
        return Context.of(self.root, machine=self.machine)

    @property
    def machine(self) -> str:
        return os.environ.get("RADAR_MACHINE") or self.stored.get("machine") or config.host_name()

    def register(self, dry_run: bool) -> list[str]:
        files = self.stored.get("hosts", {})
        for host in self.hosts:
            paths = [*files.get(host.name, []), str(host.hooks_file), str(host.mcp_file)]
            files[host.name] = list(dict.fromkeys(paths))
        values = {
            "vault": self.root,
            "vault_real": self._real_root,
            "machine": self.machine,
            "hosts": files,
        }
        wish = self._wish(dry_run)
        applier = Applier(dry_run)
        steps = [f"write {config.path()} (this machine is `{self.machine}`)"]
        with applier.all_or_nothing(*_own_files()):
            if not dry_run:
                self._record(values)
            steps += applier.apply(self._changes())
            steps += permissions.grant(self.hosts, wish, applier)
            # A running client may have saved what it had read before our change.
            steps += applier.apply(self._changes())
            steps += discard_copy(self.replaced, dry_run)
            steps += self._repoint_outbox(dry_run)
        return steps

    def _record(self, values: Json) -> None:
        if self._damaged:
            shutil.copyfile(config.path(), config.path() + ".damaged")
        config.save({**self.stored, **values, "plugin": self._by_plugin})
        interpreters.remember()
        for host in hosts.load_all():
            if host.plugin:  # the person may add it at any time
                host.plugin.connect()

    def _repoint_outbox(self, dry_run: bool) -> list[str]:
        """A vault that still answers is another vault, and keeps its claim to the text."""
        old = self.stored.get("vault")
        if not old or old == self.root or not outbox.knows(old):
            return []
        if _answers(old):
            return []
        waiting = len(outbox.waiting(old))
        texts = text.count(waiting, "waiting text")
        if isolate.call(identity.has_moved, old, self.root, drive=self.root):
            if not dry_run:
                outbox.repoint(old, self.root)
            step = f"redirect {texts} to {self.root}, since {old} is unreachable"
        else:
            step = f"keep {texts} for {old}, since {self.root} is another vault"
        if not waiting:
            return []
        return [step]


def discard_copy(root: str, dry_run: bool) -> list[str]:
    """Remove this folder if it is a copy from a service, and never otherwise."""
    if not kinds.is_copy(root) or not os.path.exists(kinds.COPY_FILES.path(root)):
        return []
    if not dry_run:
        copy_folder.discard(root)
    return [f"remove the read-only copy in {root}"]


def _own_files() -> list[str]:
    return [config.path(), ledger.path(), interpreters.record_path(), interpreters.pointer_path()]


def plugin_hosts() -> str:
    """Name the hosts for which there is a plugin."""
    return " and ".join(host.title for host in hosts.load_all() if host.plugin)


def _choose_hosts(names: tuple[str, ...]) -> list[HostSpec]:
    if names:
        return [hosts.load(name) for name in dict.fromkeys(names)]
    present = [host for host in hosts.load_all() if host.present]
    return present or [hosts.load(hosts.DEFAULT)]


def _unregister(host: HostSpec, recorded: list[str]) -> list[Change]:
    changes = []
    for path in dict.fromkeys([*map(Path, recorded), host.hooks_file, host.mcp_file]):
        # A flaw in a file that we never changed must not hold up the removal.
        if str(path) in recorded or _mentions_us(path):
            changes += host.layout.unregister(host, path)
    return changes


def _mentions_us(path: Path) -> bool:
    """Each of our hooks and servers names the package. UTF-16 puts zeros between the letters."""
    data = read_bytes(path) or b""
    return b"radar_hooks" in data.replace(b"\0", b"")


def _answers(root: str) -> bool:
    try:
        isolate.call(_reach, root, drive=root)
    except Unreachable:
        return False
    return True


def _reach(root: str) -> None:
    with contextlib.suppress(BadConfig):  # it is there, whatever its settings say
        marker.reach(root)


def remove(names: tuple[str, ...], dry_run: bool) -> list[str]:
    """The config stays, and so does state that may hold text not yet written."""
    values, _ = _stored()
    files = values.get("hosts", {})
    chosen = [hosts.load(name) for name in dict.fromkeys(names or hosts.NAMES)]
    for host in chosen:
        for change in _unregister(host, files.get(host.name, [])):
            require_writable(change.path)
    applier = Applier(dry_run)
    with applier.all_or_nothing(*_own_files()):
        if values and not dry_run:
            interpreters.remember()  # the hosts that stay may name the one in the plugin's pointer
        steps = permissions.take_back([host.name for host in chosen], applier)
        for host in chosen:
            recorded = files.pop(host.name, [])
            steps += applier.apply(_unregister(host, recorded))
    for host in chosen:
        if host.plugin is None:
            continue
        if host.plugin_root():
            steps.append(f"leave the plugin idle; `{host.plugin.removal_command}` removes it")
        if not dry_run:
            host.plugin.disconnect()
    if not files:
        for root in kinds.COPY.files():
            steps += discard_copy(root, dry_run)
    if not files and os.path.isdir(CACHE.folder()):
        steps.append(f"remove the index in {CACHE.folder()}")
    if not files and not dry_run:
        tidying.uninstall()
    if values and not dry_run:
        with contextlib.suppress(Refused):
            config.save(values)
    return steps


def _stored() -> tuple[Json, bool]:
    """Return the config, and whether it was damaged."""
    try:
        values = config.stored()
        config.complete(values)
    except BadConfig:
        return {}, True
    return values, False
