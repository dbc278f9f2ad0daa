"""Compare a host's permissions and skills with what `install` would give it now."""

from pathlib import Path

from radar_hooks.core.check import REINSTALL, Check
from radar_hooks.core.errors import RadarError
from radar_hooks.core.text import some
from radar_hooks.hosts.settings.grants import Entry, Grants, Wish
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.setup.install import ledger, permissions
from radar_hooks.setup.install.entries import Edit
from radar_hooks.vault.context import Context

_NAMES_SHOWN = 3


def wish_of(context: Context) -> Wish:
    level = ledger.load().level
    folders = permissions.all_open_folders(context, level)
    return Wish(level=level, folders=folders, by_plugin=context.config["plugin"])


def check_grants(host: HostSpec, wish: Wish) -> list[Check]:
    if host.grants is None:
        return []
    name = f"{host.name} permissions"
    record = ledger.load()
    added = record.find(host.name, str(host.folder))
    if added is None:
        detail = f"this installation gave {host.title} no permissions or skills yet"
        return [Check(name, True, detail, REINSTALL)]
    try:
        grants = permissions.wanted(host, wish)
        edit = permissions.plan(host, grants, record)
    except RadarError as error:
        return [Check.failed(name, error)]
    return [
        _check_permissions(name, wish, grants, edit, added.entries),
        _check_skills(host, wish, edit, added.entries),
    ]


def _check_permissions(
    name: str, wish: Wish, grants: Grants, edit: Edit, recorded: list[Entry]
) -> Check:
    exposing = [entry for entry in edit.withdrawn if entry.purpose == "vault"]
    if exposing:
        detail = f"{_names(exposing)} opens ignored notes, or a folder that is not the vault"
        return Check(name, False, detail, REINSTALL)
    unasked = [entry for entry in edit.new if entry.purpose == "ask"]
    if unasked:
        detail = f"it replaces or moves text without asking, for lack of {_names(unasked)}"
        return Check(name, False, detail, f"{REINSTALL} Add --allow-writes if you want that.")
    missing = [entry for entry in edit.new if entry.purpose != "skill"]
    lost = [entry for entry in missing if entry in recorded]
    if lost:
        fix = f"{REINSTALL} Add --no-permissions if you want to be asked."
        return Check(name, False, f"what we granted is gone: {_names(lost)}", fix)
    if missing:
        return Check(name, True, f"not granted yet: {_names(missing)}", REINSTALL)
    if wish.level == "none":
        return Check(name, True, "none are granted, as you chose")
    left_alone = [entry for entry in edit.left_alone if entry.purpose != "skill"]
    own = permissions.persons_own(grants, left_alone)
    if own:
        detail = f"your own settings come before ours: {', '.join(own)}"
        return Check(name, True, detail, f"If that is not meant, remove them. {REINSTALL}")
    return Check(name, True, f"it may {permissions.describe(wish, grants)}")


def _check_skills(host: HostSpec, wish: Wish, edit: Edit, recorded: list[Entry]) -> Check:
    name = f"{host.name} skills"
    if permissions.plugin_has_skills(host, wish):
        if _skills(edit.withdrawn):
            return Check(name, True, "the plugin brings them a second time", REINSTALL)
        return Check(name, True, "they are left to the plugin")
    missing = _skills(edit.new)
    lost = [entry for entry in missing if entry in recorded]
    if lost:
        return Check(name, False, f"gone from {host.skills_folder}: {_names(lost)}", REINSTALL)
    if missing:
        return Check(name, True, f"outdated or not installed yet: {_names(missing)}", REINSTALL)
    detail = f"they are in {host.skills_folder}"
    own = _skills(edit.left_alone)
    if own:
        detail += f"; your own: {_names(own)}"
    return Check(name, True, detail)


def _skills(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.purpose == "skill"]


def _names(entries: list[Entry]) -> str:
    return some([_name(entry) for entry in entries], _NAMES_SHOWN)


def _name(entry: Entry) -> str:
    if entry.purpose == "skill":
        return Path(entry.path).parent.name
    if entry.form == "file":
        return entry.path
    if entry.form == "value":
        return ".".join(entry.keys)
    return entry.text
