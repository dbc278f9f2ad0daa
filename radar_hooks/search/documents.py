"""What the index holds for each section of a note."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

import tantivy

from radar_hooks.base import secrets
from radar_hooks.markdown.note import Note
from radar_hooks.search import analysis, sections

# What is copied into each section of a note needs a bound, or the cost would grow with the square of its size.
_MAX_NAME = 300
_MAX_ALIASES = 20
_MAX_LABEL = 1000


def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in ("terms", "title", "name", "grams"):
        builder.add_text_field(
            name, stored=name != "grams", tokenizer_name="whitespace", index_option="freq"
        )
    builder.add_text_field("path", stored=True, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("labels", tokenizer_name="raw", index_option="basic")
    builder.add_bytes_field("shown", stored=True)
    builder.add_integer_field("id", indexed=True, fast=True)
    builder.add_integer_field("note", indexed=True, fast=True)
    builder.add_integer_field("likeness", fast=True)
    builder.add_integer_field("gist", indexed=True, fast=True)
    return builder.build()


def section_id(path: str, number: int) -> int:
    """The upper bits name the note, the lower 16 its section."""
    return (
        int.from_bytes(hashlib.blake2b(path.encode(), digest_size=6).digest()) >> 1 << 16 | number
    )


def _with_parents(kind: str, value: str) -> set[str]:
    """A nested tag also counts as its parents, and a note as being in each folder above it."""
    parts = value[:_MAX_LABEL].split("/")
    return {
        analysis.fold(f"{kind}:{'/'.join(parts[:depth])}") for depth in range(1, len(parts) + 1)
    }


def _note_labels(note: Note) -> set[str]:
    """Tags and topics, for filters. Only the first section carries them; `Index.labelled` finds the others."""
    labels = {analysis.fold(f"topic:{topic[:_MAX_LABEL]}") for topic in note.topics}
    for tag in set(note.tags):
        labels.update(_with_parents("tag", tag))
    return labels


def build(
    note: Note, signature: list[int], facts: dict[str, Any], analyser: sections.Analyser
) -> Iterator[tantivy.Document]:
    title = secrets.mask(note.title[:_MAX_NAME])
    names = [secrets.mask(alias[:_MAX_NAME]) for alias in note.aliases[:_MAX_ALIASES]]
    if title != note.name:
        names.insert(0, title)
    # The file name has a field of its own, so that it counts only where it matches.
    file_name = " ".join(_missing(analyser.terms(note.name), analyser.terms(" ".join(names))))
    folders = _with_parents("path", analysis.normalize(note.path))
    notices = facts.get("notices", [])
    notice_lines = {line for first, last in notices for line in range(first, last + 1)}
    shown_facts = {
        name: value
        for name, value in facts.items()
        if not name.startswith("_") and name != "notices"
    }
    for number, section in enumerate(sections.cut(note)):
        heading = [section.heading[:_MAX_NAME]] if section.heading != title else []
        fields = analyser.fields(" ".join(names + heading), section)
        fields["terms"] += "\n" + " ".join(_missing(fields["title"], fields["terms"]))
        shown = {
            "title": title,
            "numbers": section.numbers,
            "lines": section.lines,
            "body": note.body_line + 1,
            "links": section.link_share,
            "file": signature[:2],
            "encoding": note.encoding,
            "facts": shown_facts,
            "notice_lines": sorted(notice_lines.intersection(section.numbers)),
            "notice_count": len(notices),
        }
        document = tantivy.Document(path=note.path, name=file_name, **fields)
        labels = folders | _note_labels(note) if number == 0 else folders
        for label in labels:
            document.add_text("labels", label)
        document.add_bytes("shown", json.dumps(shown, ensure_ascii=False).encode(errors="replace"))
        document.add_integer("id", section_id(note.path, number))
        document.add_integer("note", section_id(note.path, 0))
        document.add_integer("likeness", sections.likeness(fields["terms"]))
        gist = "\n".join([title, *section.lines]).encode(errors="replace")  # names its vectors
        document.add_integer("gist", int.from_bytes(hashlib.blake2b(gist, digest_size=7).digest()))
        yield document


def _missing(title: str, terms: str) -> list[str]:
    """Title terms that the text lacks, so that one field can say whether a section has a word."""
    present = set(terms.split())
    return [term for term in title.split() if term not in present]
