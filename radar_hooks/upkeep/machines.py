"""Each machine's version, search mode and last doctor result, as it left them in the vault."""

import re
from typing import Any

from radar_hooks import __version__
from radar_hooks.base import local, text
from radar_hooks.base.check import Check
from radar_hooks.base.records import Config
from radar_hooks.markdown import dates
from radar_hooks.vault import listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.operation import operation
from radar_hooks.vault.writer import Writer

Json = dict[str, Any]
_FOLDER = ".radar/machines"


def status(config: Config, failed: list[str] | None) -> Json:
    """`failed` names doctor's failed checks; None if it has not run."""
    return {
        "version": __version__,
        "mode": "semantic" if config["model"] else "plain",
        "failed": failed,
    }


@operation("machine_status", repeatable=True)
def publish(writer: Writer, version: str, mode: str, failed: list[str] | None) -> Json:
    path = f"{_FOLDER}/{writer.actor.machine.lower()}.json"
    doctor = {} if failed is None else {"failed": failed, "checked": dates.stamp(writer.now)[:10]}
    known = local.read_json(writer.vault.path(path))
    return writer.put(
        path, {**known, "machine": writer.actor.machine, "version": version, "mode": mode, **doctor}
    )


def _number(version: object) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", str(version))[:3]]


def read(vault: Vault) -> list[Json]:
    """Each with what there is to say against it."""
    files = [
        name for name in local.names(vault.path(_FOLDER)) if not listing.is_conflict_copy(name)
    ]
    found = [
        record
        for name in files
        if "machine" in (record := local.read_json(vault.path(f"{_FOLDER}/{name}")))
    ]
    newest = max((record.get("version") for record in found), key=_number, default="")
    semantic = [str(record["machine"]) for record in found if record.get("mode") == "semantic"]
    for record in found:
        remarks = (
            [f"is failing ({', '.join(map(str, record['failed']))})"]
            if record.get("failed")
            else []
        )
        remarks += [f"is behind ({record.get('version')}, not {newest})"] * (
            _number(record.get("version")) < _number(newest)
        )
        remarks += (
            [f"lacks the better search that {semantic[0]} has"]
            if semantic and record.get("mode") != "semantic"
            else []
        )
        record["remarks"] = remarks
    return found


def check(vault: Vault, own: str) -> Check:
    """Advice only: another machine's trouble is not this one's failure."""
    found = read(vault)
    said = [
        text.one_line(f"{record['machine']} {remark}", 200)
        for record in found
        for remark in record["remarks"]
        if not (record["machine"] == own and remark.startswith("is failing"))
    ]
    if said:
        return Check(
            "machines",
            True,
            "; ".join(said),
            "Run `radar-hooks doctor` or `./install.sh` on that machine.",
        )
    return Check(
        "machines", True, f"{text.count(len(found), 'machine')} known, none failing or behind"
    )
