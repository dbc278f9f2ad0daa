"""Replace or drop one source of a note. Neither says that the note still holds."""

from radar_hooks.core.errors import Refused
from radar_hooks.core.fastjson import Json
from radar_hooks.core.texts import at_desk
from radar_hooks.knowledge.catalog import decisions
from radar_hooks.knowledge.notes import checks
from radar_hooks.knowledge.sources import parse, pin, replacements
from radar_hooks.knowledge.sources.parse import Source
from radar_hooks.vault.copies import versions
from radar_hooks.vault.markdown import blocks
from radar_hooks.vault.markdown.headers import keys
from radar_hooks.vault.markdown.note import Note
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import header_splice, splice
from radar_hooks.vault.writing.operation import State, operation
from radar_hooks.vault.writing.writer import Writer, Written


class Recited(Written):
    before: str  # the version that `restore` brings back
    differs: bool  # the new source says something else, so the note stays stale


@operation(
    "recite",
    notes=["note"],
    sources=["cites"],
    sets=State("source", ["note", "source"]),
    destructive=True,
    refuses_secrets=True,
)
def recite(writer: Writer, note: str, source: str, cites: list[Json] | None = None) -> Recited:
    """Without `cites`, the source is dropped."""
    path = checks.changeable(writer.vault, note)
    before = names.read_note(writer.vault, path)
    old = _named(before, source)
    new = None
    differs = False
    if cites:
        (new,) = pin.pin(writer.vault, [{**cites[0], "id": old["id"]}], [])
        differs = _differs(writer.vault, old, new)
        if differs:  # nobody has compared the note with that text yet
            new["version"] = old["version"]

    def edit(raw: str, newline: str) -> str:
        nonlocal before
        before = names.read_note(writer.vault, path)
        for key, entries in parse.by_key(before).items():
            changed = [new if entry["id"] == old["id"] else entry for entry in entries]
            if changed == [None]:
                raw = header_splice.remove_key(raw, key)
            elif changed != entries:
                raw = header_splice.set_key(raw, newline, key, list(filter(None, changed)))
        signature = decisions.signature_of_change(writer, before)
        raw = header_splice.set_key(raw, newline, keys.ours(before.header, "revised"), signature)
        return _with_footnote(path, raw, old, new)

    written = writer.rewrite(path, lambda data: splice.apply(path, data, edit))
    return {**written, "before": versions.id_of(before.data), "differs": differs}


def _named(note: Note, name: str) -> Source:
    listed = parse.listed(note)
    for entry in listed:
        if name == entry["id"] or name.lstrip("/") == entry["resource"].lstrip("/"):
            return entry
    known = ", ".join(entry["id"] for entry in listed) or "none"
    raise Refused(
        at_desk.SOURCE_GONE.instead_of(f"{note.path} has no source {name}", path=note.path),
        f"Its sources are: {known}.",
    )


def _differs(vault: Vault, old: Source, new: Source) -> bool:
    """A URL or a commit has no text to compare."""
    if not old.get("version") or not new.get("version", "").startswith("sha256:"):
        return False
    if old["version"] == new["version"]:
        return False
    cited = parse.in_vault(new["resource"])
    if not cited:
        return True
    target, heading = cited
    return not replacements.has_text(names.read_note(vault, target.lstrip("/")), heading, old)


def _with_footnote(path: str, raw: str, old: Source, new: Source | None) -> str:
    """Keep the footnote that we wrote in step. One in the author's own words stays."""
    note = names.parse_note(path, raw.encode())
    ours = pin.footnote(old)
    if ours not in note.lines:
        return raw
    lines = blocks.split_lines(raw)
    for number in blocks.prose(note.lines[: len(lines)], note.body_line):
        if note.lines[number] == ours:
            lines[number] = lines[number].replace(ours, pin.footnote(new)) if new else ""
        elif not new:
            lines[number] = lines[number].replace(f"[^{old['id']}]", "")
    return "".join(lines)
