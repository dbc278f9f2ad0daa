"""Each machine's version, search mode and last doctor result, as it left them in the vault."""

import re
from typing import TypedDict

from radar_hooks import __version__
from radar_hooks.core import text
from radar_hooks.core.check import Check
from radar_hooks.core.settings.records import Config
from radar_hooks.core.store import kinds, local
from radar_hooks.core.texts import at_desk, reader
from radar_hooks.vault import marker
from radar_hooks.vault.files import listing
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written

_MAX_REMARK = 200


class Status(TypedDict):
    version: str
    mode: str
    failed: list[str] | None  # doctor's failed checks; None if it has not run


class Machine(TypedDict):
    name: str
    version: str
    mode: str
    failed: list[str]
    checked: str  # the day on which doctor last ran
    lags: list[str]  # where other machines are ahead of it


def remarks(machine: Machine) -> list[str]:
    if machine["failed"]:
        return [f"is failing ({', '.join(machine['failed'])})", *machine["lags"]]
    return machine["lags"]


def status(config: Config, failed: list[str] | None) -> Status:
    mode = "plain"
    if config["model"]:
        mode = "semantic"
    return {"version": __version__, "mode": mode, "failed": failed}


@operation("machine_status", repeatable=True)
def publish(writer: Writer, version: str, mode: str, failed: list[str] | None) -> Written:
    path = kinds.MACHINES.path(writer.actor.machine.lower())
    record = local.read_json(writer.vault.path(path))
    record.update(machine=writer.actor.machine, version=version, mode=mode)
    if failed is not None:
        record.update(failed=failed, checked=dates.stamp(writer.now)[:10])
    return writer.put(path, record)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]


def _stored(vault: Vault) -> list[Machine]:
    machines = []
    for file in local.names(vault.path(marker.MACHINES)):
        if listing.is_conflict_copy(file):
            continue
        record = local.read_json(vault.path(f"{marker.MACHINES}/{file}"))
        if "machine" not in record:
            continue
        machine = Machine(
            name=str(record["machine"]),
            version=str(record.get("version", "")),
            mode=str(record.get("mode", "")),
            failed=[str(name) for name in record.get("failed") or []],
            checked=str(record.get("checked") or ""),
            lags=[],
        )
        machines.append(machine)
    return machines


def read(vault: Vault) -> list[Machine]:
    """List the machines, each compared with the others."""
    machines = _stored(vault)
    newest = max((machine["version"] for machine in machines), key=_numbers, default="")
    semantic = [machine["name"] for machine in machines if machine["mode"] == "semantic"]
    for machine in machines:
        if _numbers(machine["version"]) < _numbers(newest):
            lag = reader.in_language(at_desk.IS_BEHIND, version=machine["version"], newest=newest)
            machine["lags"].append(lag)
        if semantic and machine["mode"] != "semantic":
            machine["lags"].append(reader.in_language(at_desk.LACKS_MEANING, machine=semantic[0]))
    return machines


def check(vault: Vault, own: str) -> Check:
    """Give advice only, since another machine's trouble is not this one's failure."""
    found = read(vault)
    said = []
    for machine in found:
        # Doctor is about to judge this machine afresh.
        told = machine["lags"] if machine["name"] == own else remarks(machine)
        said += [text.one_line(f"{machine['name']} {remark}", _MAX_REMARK) for remark in told]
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
