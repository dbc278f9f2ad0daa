"""From a marker's bytes to settings, whatever a sync tool, git or a crash has done to it."""

import json
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import BadConfig
from radar_hooks.core.fastjson import Json
from radar_hooks.core.texts import at_desk
from radar_hooks.vault.markdown import merge_marks
from radar_hooks.vault.traces import conflict_names

Complete = Callable[[Json, str], Mapping[str, object]]


@dataclass
class Reading:
    values: Json
    damage: str = ""  # a predicate, such as "is empty"


@dataclass
class Reader:
    path: str
    complete: Complete  # checks values, and adds the defaults
    last_data: bytes  # the marker as it was when last seen whole
    last_values: Json

    def read(self, data: bytes, beside: dict[str, bytes]) -> Reading:
        reading = self._alone(data)
        copies = [name for name in beside if conflict_names.is_copy_of(name, "vault.toml")]
        if not copies:
            return reading
        others = [self.last_values]
        for name in copies:
            try:
                others.append(self._parse(decode(beside[name]).text))
            except (ValueError, BadConfig):
                continue  # doctor names it all the same
        damage = reading.damage or f"has the conflict copy {copies[0]}"
        return Reading(_strictest(reading.values, others), damage)

    def _alone(self, data: bytes) -> Reading:
        data_so_far = data.rstrip(b"\0")  # a crash can leave zeros where the rest should be
        try:
            text = ""
            if data_so_far:
                text = decode(data).text
            line = merge_marks.first_line(text)
            if line:
                return self._unmerged(text, line)
            values = self._parse(text)
        except ValueError as error:
            if self.last_values and self.last_data.startswith(data_so_far):
                return Reading(self.last_values, "is cut off")
            said = at_desk.SETTINGS_BROKEN.instead_of(
                f"cannot read {self.path}: {error}", path=self.path, cause=error
            )
            raise BadConfig(said, "Mend that line.") from error
        if not values and self.last_values:
            return Reading(self.last_values, "is empty")
        lost = self._lost_from_the_end(values)
        if lost:
            return Reading(
                {**self.last_values, **values}, f"ends before `{lost[0]}`, as if cut off"
            )
        return Reading(values)

    def _unmerged(self, text: str, line: int) -> Reading:
        damage = f"has merge marks from line {line}"
        sides = []
        for side in merge_marks.sides(text):
            try:
                sides.append(self._parse(side))
            except (ValueError, BadConfig) as error:
                if not self.last_values:
                    raise BadConfig(
                        f"cannot read {self.path}: it {damage}", "Resolve them in an editor."
                    ) from error
        return Reading(_strictest(self.last_values or sides[0], sides), damage)

    def _lost_from_the_end(self, values: Json) -> list[str]:
        """A file cut between two lines still parses. One that lacks an earlier line was edited."""
        before = list(self.last_values)
        kept = [name for name in before if name in values]
        if not kept or kept != before[: len(kept)]:
            return []
        defaults = self.complete({}, self.path)
        return [
            name
            for name in before[len(kept) :]
            if name in defaults and self.last_values[name] != defaults[name]
        ]

    def _parse(self, text: str) -> Json:
        values = {name.lower(): value for name, value in tomllib.loads(text).items()}
        self.complete(values, self.path)
        # TOML has dates, and JSON has none.
        return Json(json.loads(json.dumps(values, default=str)))


def _strictest(values: Json, others: list[Json]) -> Json:
    """Return the values, but keep whatever any version hides, guards or distrusts."""
    versions = [values, *others]
    strict = dict(values)
    for name in ("ignore", "guard", "scoped_folders", "scoped_projects"):
        lists = [version[name] for version in versions if version.get(name)]
        if lists and all(entries == lists[0] for entries in lists):
            strict[name] = lists[0]
        elif lists:  # one version's exception must not undo another's pattern
            strict[name] = [
                entry for entries in lists for entry in entries if not entry.startswith("!")
            ]
    if any(version.get("unsigned_notes") == "unverified" for version in versions):
        strict["unsigned_notes"] = "unverified"
    formats = [version["format"] for version in versions if "format" in version]
    if formats:
        strict["format"] = max(formats)
    return strict
