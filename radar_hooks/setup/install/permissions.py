"""Grant the hosts what the person chose, give them the skills, and take both back."""

import os
from pathlib import Path

from radar_hooks import hosts
from radar_hooks.core import text
from radar_hooks.core.check import REINSTALL
from radar_hooks.core.errors import RadarError
from radar_hooks.hosts.settings.grants import (
    READING_TOOLS,
    WRITING_TOOLS,
    Entry,
    Grants,
    Level,
    Wish,
)
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.setup.install import ledger, skills
from radar_hooks.setup.install.applying import Applier
from radar_hooks.setup.install.entries import Edit
from radar_hooks.setup.install.ledger import Added, Ledger
from radar_hooks.vault.context import Context


def choose_level(permissions: bool | None, writes: bool | None) -> Level:
    """What the options leave open stays as it was chosen last time."""
    level = ledger.load().level
    if permissions is False:
        return "none"
    if writes:
        return "write"
    if permissions and level == "none":
        return "read"
    if writes is False and level == "write":
        return "read"
    return level


def open_folders(context: Context, level: Level) -> tuple[str, ...]:
    """Return the paths under which a host may read the whole vault, if it may."""
    if level == "none":
        return ()
    return tuple(context.look(_open_folders))


def all_open_folders(context: Context, level: Level) -> tuple[str, ...]:
    """A grant holds on the whole machine, so a vault that is limited to projects gets none."""
    folders: list[str] = []
    for one in context.vaults(projects=()):
        try:
            folders += open_folders(one, level)
        except RadarError:  # its `ignore` cannot be read, so nothing is granted or taken back
            granted = {entry.folder for added in ledger.load().added for entry in added.entries}
            folders += [path for path in (one.root, one.real_root) if path in granted]
    return tuple(dict.fromkeys(folders))


def _open_folders(context: Context) -> list[str]:
    vault = context.vault
    # Rules around the ignored notes would not do: .radar/ may hold copies under other names.
    if vault.settings["ignore"] or vault.damage:
        return []
    real = os.path.realpath(context.root)
    if Path.home().resolve().is_relative_to(real):  # that would open keys and logins too
        return []
    return list(dict.fromkeys([context.root, real]))


def wanted(host: HostSpec, wish: Wish) -> Grants:
    if host.grants is None:
        return Grants()
    grants = host.grants(host, wish)
    if not plugin_has_skills(host, wish):
        grants.entries += skills.entries(host)
    return grants


def plugin_has_skills(host: HostSpec, wish: Wish) -> bool:
    return host.plugin is not None and (wish.by_plugin or host.plugin_root() is not None)


def plan(host: HostSpec, grants: Grants, record: Ledger) -> Edit:
    folder = str(host.folder)
    return Edit(record.find(host.name, folder) or Added(host.name, folder), grants.entries)


def grant(chosen: list[HostSpec], wish: Wish, applier: Applier) -> list[str]:
    record = ledger.load()
    record.level = wish.level
    steps = []
    folders = [(host.name, str(host.folder)) for host in chosen]
    # A host that is not set up again gains nothing, but loses what no longer holds.
    for added in list(record.added):
        if (added.host, added.folder) not in folders:
            kept = [entry for entry in added.entries if _still_holds(entry, wish)]
            if kept != added.entries:
                steps += _carry_out(Edit(added, kept), record, applier)
    for host in chosen:
        if host.grants:
            grants = wanted(host, wish)
            edit = plan(host, grants, record)
            steps += _carry_out(edit, record, applier)
            steps += _granted_steps(host, wish, grants, edit)
    if not applier.dry_run:
        record.save()
    return steps


def take_back(names: list[str], applier: Applier) -> list[str]:
    record = ledger.load()
    steps = []
    for added in list(record.added):
        if added.host in names:
            edit = Edit(added, [])
            steps += _carry_out(edit, record, applier)
            record.added.remove(edit.after)
            if not applier.dry_run:
                record.save()
    return steps


def close_folders(folders: list[str], applier: Applier) -> list[str]:
    """Take back, from every host, the entries that open one of these folders."""
    record = ledger.load()
    steps = []
    for added in list(record.added):
        kept = [entry for entry in added.entries if entry.folder not in folders]
        if kept != added.entries:
            steps += _carry_out(Edit(added, kept), record, applier)
            record.save()
    return steps


def follow_vaults(context: Context) -> list[str]:
    """Bring the grants to read folders into line with the machine's vaults, and no other grant."""
    record = ledger.load()
    folders = all_open_folders(context, record.level)
    wish = Wish(level=record.level, folders=folders, by_plugin=context.config["plugin"])
    steps = []
    for added in list(record.added):
        try:
            steps += _follow(added, wish, record)
        except RadarError as error:  # the vault is added or removed by now
            steps.append(f"leave some permissions as they were, since {error.message}. {REINSTALL}")
    return steps


def _follow(added: Added, wish: Wish, record: Ledger) -> list[str]:
    entries = [entry for entry in added.entries if _still_holds(entry, wish)]
    host = hosts.load(added.host)
    if host.grants and str(host.folder) == added.folder:
        offered = host.grants(host, wish).entries
        entries += [one for one in offered if one.purpose == "vault" and one not in entries]
    if entries == added.entries:
        return []
    edit = Edit(added, entries)
    steps = _carry_out(edit, record, Applier(dry_run=False))
    record.save()
    return steps + [f"let {host.title} read {one.folder}" for one in edit.new if one.folder]


def describe(wish: Wish, grants: Grants) -> str:
    """Return what the host may do, as the end of "It may ..."."""
    said = f"open notes {grants.reading}, and call {', '.join(READING_TOOLS)}"
    if wish.level == "write" and grants.can_allow_writes:
        said += f", and the writing tools {', '.join(WRITING_TOOLS)},"
    said += " without asking"
    if grants.remark:
        said += f". {grants.remark}"
    return said


def _still_holds(entry: Entry, wish: Wish) -> bool:
    if entry.purpose == "vault":
        return entry.folder in wish.folders
    return entry.purpose in ("skill", "ask") or entry.purpose in wish.tools().values()


def _carry_out(edit: Edit, record: Ledger, applier: Applier) -> list[str]:
    after = edit.after
    earlier = record.find(after.host, after.folder) or Added(after.host, after.folder)
    if not applier.dry_run:
        # If we are interrupted, the record must cover both the old entries and the new.
        entries = [*earlier.entries, *edit.new]
        record.put(Added(after.host, after.folder, entries, [*earlier.tables, *after.tables]))
        record.save()
        edit.write_files(applier)
    steps = applier.apply(edit.changes())
    record.put(after)
    replaced = {entry.path for entry in edit.new if entry.form == "file"}
    rules = []
    for entry in edit.withdrawn:
        if entry.form != "file":
            rules.append(entry)
        elif entry.path not in replaced:
            steps.append(f"remove {entry.path}")
    if rules:
        steps.append(f"take back {text.count(len(rules), 'permission')} in {rules[0].path}")
    return steps


def _granted_steps(host: HostSpec, wish: Wish, grants: Grants, edit: Edit) -> list[str]:
    steps = []
    names = []
    for entry in edit.new:
        if entry.purpose == "skill":
            names.append(Path(entry.path).parent.name)
        elif entry.form == "file":
            steps.append(f"write {entry.path}")
    if wish.level == "none":
        steps.append(f"grant {host.title} no permissions; `install --permissions` changes that")
    else:
        steps.append(f"let {host.title} {describe(wish, grants)}")
    if names:
        steps.append(f"put the skills {', '.join(names)} in {host.skills_folder}")
    steps += [f"leave your own {own} as it is" for own in persons_own(grants, edit.left_alone)]
    return steps


def persons_own(grants: Grants, left_alone: list[Entry]) -> list[str]:
    """Name what the person has in place of our entries, or above them."""
    own = list(grants.overruled)
    for entry in left_alone:
        if entry.keys:
            own.append(f"{'.'.join(entry.keys)} in {entry.path}")
        else:
            own.append(entry.path)
    return own
