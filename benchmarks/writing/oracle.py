"""Judge a vault by its files alone: is every acknowledged text there, once?"""

import re
from dataclasses import dataclass
from pathlib import Path

from radar_hooks.vault import alarms, marker
from radar_hooks.vault.writing import write
from writing.cases import ACTIVITY, NOTES, OWN_TEXT, Case, Mark

_VERSIONS = ".radar/versions/*/*.bak"


def alarms_after_doctor(root: str) -> list[str]:
    """Within a machine's `do`, settle the vault as `doctor` does, and return what it tells."""
    vault = marker.reach(root)
    write.settle_all(vault)
    return alarms.raised(vault)


def _texts(root: Path, files: str) -> list[str]:
    found = root.glob(files)
    if files == NOTES:  # neither our own folder nor the pages that quote notes
        found = (
            one for one in found if one.relative_to(root).parts[0] not in (".radar", "reports")
        )
    return [one.read_text(errors="replace") for one in found if not one.name.startswith(".")]


def _count(root: Path, mark: Mark) -> int:
    return sum(len(re.findall(mark.pattern, text)) for text in _texts(root, mark.files))


def _own_text(root: Path) -> str:
    return "\n".join(_texts(root, NOTES) + _texts(root, ACTIVITY))


@dataclass(frozen=True)
class Outcome:
    done: list[Case]  # the writes that were acknowledged
    typed: str  # the line that an editor saved, if one did
    was_edited: bool  # an editor tried to save
    alarms: list[str]


class Oracle:
    """It is made before the writes, and told afterwards what became of them."""

    def __init__(self, root: Path, cases: list[Case]) -> None:
        self.root = root
        self.before = {mark: _count(root, mark) for one in cases for mark in one.marks}
        self.own_lines = re.findall(rf"{OWN_TEXT} [^.]*\.", _own_text(root))
        self.replacing = [one for one in cases if one.replaces]
        self.rescued = 0

    def needs_rescue(self, done: list[Case]) -> bool:
        """Say whether one of these writes is missing from the notes."""
        marks = [mark for case in done for mark in case.marks]
        return any(_count(self.root, mark) - self.before[mark] < mark.change for mark in marks)

    def problems(self, outcome: Outcome) -> list[str]:
        present = _own_text(self.root)
        found = []
        for line in self.own_lines:
            times = present.count(line)
            if times == 0:
                found.append(self._missing("a note's text", re.escape(line), outcome))
            elif times > 1 and not outcome.was_edited:  # an editor can save under the old name
                found.append("a note's text stands twice")
        if outcome.typed and outcome.typed not in present:
            found.append(self._missing("an editor's text", outcome.typed, outcome))
        for case in outcome.done:
            found += [self._judge(case, mark, outcome) for mark in case.marks]
        if outcome.alarms and not outcome.was_edited:
            found.append("a false alarm")
        return [problem for problem in dict.fromkeys(found) if problem]

    def _judge(self, case: Case, mark: Mark, outcome: Outcome) -> str:
        change = _count(self.root, mark) - self.before[mark]
        what = f"the write of {mark.pattern!r}"
        if change == mark.change:
            return ""
        if mark.change < 0:
            if outcome.was_edited:
                return ""  # a person may save again what we took out
            return f"{mark.pattern!r} is still there"
        if change > mark.change:
            return f"{what} stands twice"
        return self._missing(what, mark.pattern, outcome, can_be_replaced=not case.replaces)

    def _missing(
        self, what: str, pattern: str, outcome: Outcome, can_be_replaced: bool = True
    ) -> str:
        """Text may leave its note for a version, if that was asked for or the person is told."""
        if not any(re.search(pattern, text) for text in _texts(self.root, _VERSIONS)):
            return f"{what} is lost"
        if outcome.alarms:
            self.rescued += 1
            return ""
        if self.replacing and can_be_replaced:
            return ""
        return f"nobody was told that {what} is only in a version"
