"""The settings, the caller, the working folder and the vaults in scope.

Each entry point builds one and passes it down. Hooks do too, so this module imports nothing slow.
"""

from __future__ import annotations

import os

from radar_hooks.core.errors import BadConfig
from radar_hooks.core.settings import config as machine_config
from radar_hooks.core.store import migrations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping
    from typing import Any, Concatenate, ParamSpec, TypedDict, TypeVar, Unpack

    from radar_hooks.core.actor import Actor
    from radar_hooks.core.fastjson import Json
    from radar_hooks.core.settings.records import Config
    from radar_hooks.vault.marker import Vault

    P = ParamSpec("P")
    R = TypeVar("R")

    class Parts(TypedDict, total=False):
        config: Config
        root: str
        actor: Actor | None
        folder: str
        allow_secret: bool
        expected: Mapping[str, str]


class Context:
    """It never changes; `but` makes another. Building or passing it does not touch the drive."""

    def __init__(
        self,
        config: Config,
        root: str,
        actor: Actor | None = None,
        folder: str = "",
        allow_secret: bool = False,
        expected: Mapping[str, str] | None = None,
    ) -> None:
        self.config = config
        self.root = root  # the folder of the vault that is worked on; `vaults` gives all
        self._actor = actor  # None for an agent on this machine whose name does not matter
        self.folder = folder  # where the caller works; empty if that is on another machine
        self.allow_secret = allow_secret
        # By path, the SHA-256 of what the person was shown. If one has changed, nothing is written.
        self.expected = dict(expected or {})
        self._vault: Vault | None = None

    @classmethod
    def load(cls, environment: bool = True) -> Context:
        """Read this machine's settings. Only an entry point may.

        Hooks pass `environment=False`: a project's variables must not redirect them.
        """
        config = machine_config.complete(machine_config.stored())
        root = config["vault"]
        if environment:
            if os.environ.get("RADAR_VAULT"):
                root = os.path.abspath(os.path.expanduser(os.environ["RADAR_VAULT"]))
            named = os.environ.get("RADAR_MACHINE") or config["machine"]
            config["machine"] = named or machine_config.host_name()
        if not root:
            path = machine_config.path()
            raise BadConfig(f"no vault is set in {path}", machine_config.INSTALL_FIX)
        migrations.migrate_machine()
        return cls(config, root)

    @classmethod
    def of(cls, root: object, actor: Actor | None = None, **settings: object) -> Context:
        """Return a context for any folder, with default settings apart from those given."""
        values = {"vault": str(root), "machine": actor.machine if actor else "machine", **settings}
        return cls(machine_config.complete(values), str(root), actor)

    def but(self, **changed: Unpack[Parts]) -> Context:
        return Context(**(self._parts() | changed))

    def _parts(self) -> Parts:
        return {
            "config": self.config,
            "root": self.root,
            "actor": self._actor,
            "folder": self.folder,
            "allow_secret": self.allow_secret,
            "expected": self.expected,
        }

    def vaults(self, projects: Collection[str] | None = None) -> list[Context]:
        """Return a context for this vault and for each added one. Call it on the first vault's.

        With the names of the caller's project, vaults that are limited to others are left out.
        """
        found = [self]
        for entry in self.config["vaults"].values():
            limit = entry["projects"]
            is_in_scope = projects is None or not limit or _overlap(limit, projects)
            if is_in_scope and entry["folder"] != self.root:
                found.append(self.but(root=entry["folder"]))
        return found

    def in_scope(self) -> list[Context]:
        """Return the vaults that the caller's project may use, this one first."""
        if any(entry["projects"] for entry in self.config["vaults"].values()):
            return self.vaults(self.project_names)
        return self.vaults()

    @property
    def project_names(self) -> list[str]:
        """Return what the caller's project is called. Compare them with `projects.overlap`."""
        from radar_hooks.core import projects

        return projects.names(self.config, self.folder)

    @property
    def vault_name(self) -> str:
        """Return the name that `vault add` gave this vault. The first has none."""
        for name, entry in self.config["vaults"].items():
            if entry["folder"] == self.root:
                return name
        return ""

    def full_name(self, path: str) -> str:
        """Return the name by which this vault's note is told from those of the others."""
        return f"{self.vault_name}:{path}" if self.vault_name else path

    def named(self, name: str) -> tuple[Context, str]:
        """Return the context of the vault that a note's name points into, and the rest of it.

        That is `team:path`, or an absolute path. Any other name is one of this vault's.
        """
        added = self.config["vaults"]
        if not added:
            return self, name
        prefix, colon, rest = name.partition(":")
        if colon and prefix in added and not rest.startswith(" "):  # "team: plans" is a title
            return self.but(root=added[prefix]["folder"]), rest
        path = os.path.expanduser(name)
        for entry in added.values():
            if is_inside(path, entry["folder"]) or is_inside(path, entry["real"]):
                return self.but(root=entry["folder"]), name
        first = self.but(root=self.installed_root)
        if self.vault_name and (is_inside(path, first.root) or is_inside(path, first.real_root)):
            return first, name
        return self, name

    @property
    def is_read_only(self) -> bool:
        """Say whether nothing may be written to this vault, not even our own records."""
        return bool(self.vault_name) and self.config["vaults"][self.vault_name]["read_only"]

    @property
    def is_git_synced(self) -> bool:
        return self.root in self.config["git_sync"]

    @property
    def real_root(self) -> str:
        """Return the folder behind its links, as far as is known without asking the drive."""
        if self.vault_name:
            return self.config["vaults"][self.vault_name]["real"]
        if self.root == self.installed_root:
            return self.config["vault_real"] or self.root
        return self.root

    @property
    def installed_root(self) -> str:
        """Return the vault that `install` has set up, if any, whatever RADAR_VAULT says."""
        return self.config["vault"]

    @property
    def machine(self) -> str:
        """Return this machine's name. A caller of the write service has its own in `actor`."""
        return self.config["machine"]

    @property
    def service(self) -> str:
        """Return the URL of the write service that this machine is logged in to, if any."""
        return self.config["service"]

    @property
    def actor(self) -> Actor:
        from radar_hooks.core.actor import Actor, label

        return self._actor or Actor("agent", label(self.machine))

    @property
    def is_person(self) -> bool:
        return self._actor is not None and self._actor.is_person

    @property
    def vault(self) -> Vault:
        """Reach the vault, as this caller may see it. The drive may stall: use `look`."""
        from radar_hooks.vault import marker

        if self._vault is None:
            found = marker.reach(self.root)
            added = [entry["folder"] for entry in self.config["vaults"].values()]
            roots = [self.installed_root or self.root, *added]
            viewer = marker.Viewer(self.is_person, self.machine, roots)
            viewer.find_projects = lambda: self.project_names
            viewer.full_name = self.full_name
            viewer.is_read_only = self.is_read_only
            self._vault = marker.Vault(self.root, dict(found.settings), found.damage, viewer)
        return self._vault

    def resolve(self, name: str) -> str:
        """Return the path of the note that the caller means, unless `ignore` keeps it from them."""
        from radar_hooks.vault.names import lookup

        return lookup.resolve(self.vault, name)

    def look(
        self, function: Callable[Concatenate[Context, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Call a module's function with this context, where a stalled drive cannot hang us."""
        return self.look_within(None, function, *args, **kwargs)

    def look_within(
        self,
        seconds: float | None,
        function: Callable[Concatenate[Context, P], R],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> R:
        """Give up after so many seconds, even while the drive answers."""
        from radar_hooks.runtime import isolate

        child = isolate.Child(self.root, seconds)
        result: R = child.call(
            _call, self.packed(), function.__module__, function.__name__, list(args), kwargs
        )
        return result

    def packed(self) -> Json:
        """Return the context as JSON values, for another process."""
        values: Json = dict(self._parts())
        if self._actor:
            values["actor"] = [self._actor.name, self._actor.machine]
        return values

    @classmethod
    def unpacked(cls, values: Json) -> Context:
        if values["actor"]:
            from radar_hooks.core.actor import Actor

            values = {**values, "actor": Actor(*values["actor"])}
        return cls(**values)


def is_inside(path: str, folder: str) -> bool:
    """Judge by the text alone, since the drive may stall. A folder is inside itself."""
    from radar_hooks.core.git import worktrees

    return worktrees.is_within(os.path.normpath(path), os.path.normpath(folder))


def _overlap(some: Collection[str], others: Collection[str]) -> bool:
    from radar_hooks.core import projects

    return projects.overlap(some, others)


def _call(packed: Json, module: str, name: str, args: list[object], kwargs: Json) -> Any:
    import importlib

    function = getattr(importlib.import_module(module), name)
    return function(Context.unpacked(packed), *args, **kwargs)
