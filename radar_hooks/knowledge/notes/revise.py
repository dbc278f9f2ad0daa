"""Replace the body of a page that is meant to be rewritten."""

from radar_hooks.core.errors import Refused
from radar_hooks.core.fastjson import Json
from radar_hooks.core.secrets import secrets
from radar_hooks.knowledge.catalog import decisions, facts, setters
from radar_hooks.knowledge.notes import checks, header_merge, own_header, recovery
from radar_hooks.knowledge.sources import parse, pin
from radar_hooks.vault.markdown import marks
from radar_hooks.vault.markdown.headers import header, keys
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import header_splice, splice, write
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written, body_of

REVISABLE_TYPES = {"project", "topic", "finding", "draft"}
_MIN_SHA_DIGITS = 12
# `set` checks these, or records who set them. The title helps to tell whose record that is.
_KEYS_FOR_SET = (*setters.STATED, "when", "title", "titel", "kind", "art", "as_of", "stale_after")


@operation(
    "revise",
    notes=["note"],
    takes_text=True,
    destructive=True,
    sources=["cites"],
    recognise=recovery.revised,
)
def revise(
    writer: Writer, note: str, text: str, expect_sha: str, cites: list[Json] | None = None
) -> Written:
    path = checks.changeable(writer.vault, note)
    body_of(text)
    expected = expect_sha.strip().lower().removeprefix("sha256:")
    warnings: list[str] = []

    def edit(raw: str, newline: str) -> str:
        splice.check_takes_keys(raw)
        if facts.type_of(header.parse(raw)) not in REVISABLE_TYPES:
            raise Refused(
                "only a project page, topic summary, finding or draft is revised",
                "Add to it with `append`, or flag it with `correct`.",
            )
        before = names.read_note(writer.vault, path)
        sources = pin.pin(writer.vault, cites or [], parse.listed(before))
        merged = _merged(raw, text)
        warnings[:] = merged.warnings  # a write may take several attempts
        for key, value in merged.values.items():
            raw = header_splice.set_key(raw, newline, key, value)
        body = pin.with_footnotes(marks.unescape_known(body_of(merged.body), raw), sources)
        if not writer.actor.is_person:
            body = decisions.with_notices(before, body)
        if cites:
            raw = header_splice.set_key(raw, newline, keys.ours(before.header, "sources"), sources)
        signature = decisions.signature_of_change(writer, before)
        raw = header_splice.set_key(raw, newline, keys.ours(before.header, "revised"), signature)
        return splice.replace_body(raw, newline, body)

    def change(old: bytes | None) -> bytes:
        new = splice.apply(path, old, edit)
        if len(expected) < _MIN_SHA_DIGITS or not write.sha256(old or b"").startswith(expected):
            raise Refused(
                f"cannot revise {path}: it has changed, or {expect_sha} is not its SHA-256",
                f"Get its text and SHA-256 with `radar-hooks read {path} --json`, "
                "and merge your change into that.",
            )
        return new

    written = writer.rewrite(path, change)
    if warnings:
        written["warnings"] = [*written.get("warnings", []), *warnings]
    return written


def _merged(raw: str, text: str) -> header_merge.Merged:
    """The text is often an edit of what `read` gave, with its header, marks and masked secrets."""
    if text.count(secrets.MASK) > raw.count(secrets.MASK) and any(secrets.find(raw)):
        raise Refused(
            f"the new text has {secrets.MASK} where the note has the real value",
            "Use `append`, or start from the unmasked text of `radar-hooks read`.",
        )
    given = own_header.split(body_of(text), properties=False)
    body_of(given.body)
    present = header.parse(raw)
    known = raw[: present.body_start]
    # A value whose secret `read` has masked is no change.
    shown = header.parse(secrets.mask(known)).values
    for key, value in given.values.items():
        if key.lower() in present.values and value == shown.get(key.lower()):
            given.values[key] = present.values[key.lower()]
    return header_merge.merge(given, present.values, _KEYS_FOR_SET, f"{known} {secrets.MASK}")
