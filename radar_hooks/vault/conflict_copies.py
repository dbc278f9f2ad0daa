"""Text that stands only in a conflict copy. Recall leaves such copies out, so nobody else would find it."""

from dataclasses import dataclass

from radar_hooks.base import secrets, text
from radar_hooks.base.errors import RadarError, cause
from radar_hooks.vault import conflict_names, listing, names
from radar_hooks.vault.marker import Vault


@dataclass
class Copy:
    path: str
    needs_merging: bool
    finding: str


def compare_all(vault: Vault, found: listing.Listing) -> list[Copy]:
    paths = sorted(
        path for path, reason in found.skipped.items() if reason == listing.CONFLICT_COPY
    )
    if not paths:
        return []
    by_folded = {conflict_names.fold(path): path for path in [*found.skipped, *found.notes]}
    lines_of: dict[str, set[str]] = {}  # an original is read once, however many copies it has
    copies = []
    for path in paths:
        wanted = [conflict_names.fold(original) for original in conflict_names.originals(path)]
        original = next((by_folded[name] for name in wanted if name in by_folded), "")
        try:
            if original and original not in lines_of:
                lines_of[original] = {
                    line.strip() for line in names.read_note(vault, original).lines
                }
            copies.append(_compared(vault, path, original, lines_of.get(original, set())))
        except (OSError, RadarError) as error:
            why = error.message if isinstance(error, RadarError) else cause(error)
            copies.append(Copy(path, True, f"it could not be compared with its original ({why})"))
    return copies


examine = compare_all  # OLD NAME


def _compared(vault: Vault, path: str, original: str, known: set[str]) -> Copy:
    note = names.read_note(vault, path)
    own = [
        number
        for number, line in enumerate(note.lines)
        if line.strip() and line.strip() not in known
    ]
    if not own:
        return Copy(path, False, f"it holds nothing that {original or 'the vault'} lacks")
    first = text.one_line(secrets.mask(note.text).split("\n")[own[0]], 80)
    where = f"not in {original}" if original else "and its original is gone"
    amount = text.count(len(own), "line")
    return Copy(
        path, True, f'it has {amount} found only there, {where}, from line {own[0] + 1}: "{first}"'
    )
