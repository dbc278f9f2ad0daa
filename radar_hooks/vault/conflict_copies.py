"""Text that stands only in a conflict copy, where recall would never find it."""

from dataclasses import dataclass

from radar_hooks.core import text
from radar_hooks.core.errors import RadarError, cause
from radar_hooks.core.folding import fold
from radar_hooks.core.secrets import secrets
from radar_hooks.vault.files import listing
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.traces import conflict_names


@dataclass
class Copy:
    path: str
    needs_merging: bool
    finding: str


def compare_all(vault: Vault, found: listing.Listing) -> list[Copy]:
    paths = sorted(found.conflict_copies)
    if not paths:
        return []
    by_folded = {fold(path): path for path in [*found.skipped, *found.notes]}
    lines_of: dict[str, set[str]] = {}  # an original is read once, however many copies it has
    copies = []
    for path in paths:
        original = _original(path, by_folded)
        try:
            if original and original not in lines_of:
                lines_of[original] = {
                    line.strip() for line in names.read_note(vault, original).lines
                }
            copies.append(_compared(vault, path, original, lines_of.get(original, set())))
        except RadarError as error:
            copies.append(_not_compared(path, error.message))
        except OSError as error:
            copies.append(_not_compared(path, cause(error)))
    return copies


def _original(path: str, by_folded: dict[str, str]) -> str:
    for original in conflict_names.originals(path):
        if fold(original) in by_folded:
            return by_folded[fold(original)]
    return ""


def _not_compared(path: str, why: str) -> Copy:
    finding = f"it could not be compared with its original ({why})"
    return Copy(path, needs_merging=True, finding=finding)


def _compared(vault: Vault, path: str, original: str, known: set[str]) -> Copy:
    note = names.read_note(vault, path)
    own = [
        number
        for number, line in enumerate(note.lines)
        if line.strip() and line.strip() not in known
    ]
    if not own:
        finding = f"it holds nothing that {original or 'the vault'} lacks"
        return Copy(path, needs_merging=False, finding=finding)
    first = text.one_line(secrets.mask(note.text).split("\n")[own[0]], 80)
    where = "and its original is gone"
    if original:
        where = f"not in {original}"
    amount = text.count(len(own), "line")
    finding = f'it has {amount} found only there, {where}, from line {own[0] + 1}: "{first}"'
    return Copy(path, needs_merging=True, finding=finding)
