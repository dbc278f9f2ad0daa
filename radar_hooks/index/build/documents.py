"""What the index holds for each section of a note."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

import tantivy

from radar_hooks.core.secrets import secrets
from radar_hooks.index.build import answers, sections
from radar_hooks.index.language import genres, languages
from radar_hooks.index.language.spelling import fold_word, normalize
from radar_hooks.index.records import Facts, SectionCorrection, Shown
from radar_hooks.index.store import SECTION_BITS, TEXT_HASH, whose_label
from radar_hooks.vault.files.listing import FileSignature
from radar_hooks.vault.markdown.note import Note

# What is copied into each section of a note needs a bound, or the cost would grow with the square
# of the note's size.
_MAX_NAME = 300
_MAX_ALIASES = 20
_MAX_LABEL = 1000
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode

# The values of each field. Unlike Tantivy's documents, they travel quickly between processes.
Fields = dict[str, list[Any]]


def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in ("terms", "title", "name"):
        builder.add_text_field(name, stored=True, tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("grams", tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("path", stored=True, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("labels", tokenizer_name="raw", index_option="basic")
    builder.add_bytes_field("shown", stored=True)
    builder.add_integer_field("id", indexed=True, fast=True)
    builder.add_integer_field("note", indexed=True, fast=True)
    builder.add_integer_field("likeness", fast=True)
    builder.add_integer_field(TEXT_HASH, indexed=True, fast=True)
    return builder.build()


def build(
    note: Note, signature: FileSignature, facts: Facts, analyser: sections.Analyser
) -> Iterator[Fields]:
    title = secrets.mask(note.title[:_MAX_NAME])
    names = [secrets.mask(alias[:_MAX_NAME]) for alias in note.aliases[:_MAX_ALIASES]]
    if title != note.name:
        names.insert(0, title)
    # The file name has a field of its own, so that it counts only where it matches.
    file_name = _without(analyser.terms(note.name), set(analyser.terms(" ".join(names)).split()))
    folders = _with_parents("path", normalize(note.path))
    whose = whose_label(note.path, facts)
    notices = facts.get("notices", [])
    notice_lines = {line for first, last in notices for line in range(first, last + 1)}
    shown_facts = _for_hooks(facts)
    genre = genres.of(note)
    language = languages.of(note.body)
    note_id = _note_id(note.path)
    ranked_sections = sections.cut(note)
    guide = answers.read(note, ranked_sections, notice_lines)
    for number, section in enumerate(ranked_sections):
        own_answers = guide.answers_to(section.numbers)
        shown_numbers = [*section.numbers, *(answer["number"] for answer in own_answers)]
        titles = list(names)
        if section.heading != title:
            titles.append(section.heading[:_MAX_NAME])
        fields = analyser.fields(" ".join(titles), section)
        # With the title's terms added, one field can say whether a section has a word.
        distinct = set(fields["terms"].split())
        fields["terms"] += "\n" + _without(fields["title"], distinct)
        distinct.update(fields["title"].split())
        shown: Shown = {
            "title": title,
            "numbers": section.numbers,
            "lines": section.lines,
            "shapes": section.shapes,
            "before": section.before,
            "after": section.after,
            "is_whole": len(ranked_sections) == 1,
            "body": note.body_line + 1,
            "links": section.link_share,
            "file": [signature.size, signature.mtime_ns],
            "encoding": note.encoding,
            "genre": genre,
            "language": language,
            "facts": shown_facts,
            "notice_lines": sorted(notice_lines.intersection(section.numbers)),
            "notice_count": len(notices),
            "corrections": _corrections(facts, shown_numbers),
            "bare": sorted(guide.bare.intersection(section.numbers)),
            "answers": own_answers,
        }
        labels = {*folders, whose, languages.label(language)}
        if number == 0:  # `Index.labelled` finds the note's other sections
            labels |= _tags_and_topics(note)
        yield {
            "path": [note.path],
            "name": [file_name],
            **{name: [text] for name, text in fields.items()},
            "labels": sorted(labels),
            "shown": [_to_json(shown).encode(errors="replace")],
            "id": [note_id | number],
            "note": [note_id],
            "likeness": [sections.likeness(distinct)],
            TEXT_HASH: [_text_hash(title, section)],
        }


def _for_hooks(facts: Facts) -> Facts:
    """Leave out what only the catalogue needs."""
    kept: Any = {name: value for name, value in facts.items() if not name.startswith("_")}
    shown: Facts = kept
    shown.pop("notices", None)
    return shown


def _corrections(facts: Facts, numbers: list[int]) -> list[SectionCorrection]:
    """Return the corrections of the sections that these lines stand in."""
    first = min(numbers, default=0)
    last = max(numbers, default=0)
    found = facts.get("_corrected_sections", [])
    return [one for one in found if one["first"] <= last and first <= one["last"]]


def _note_id(path: str) -> int:
    """Hash the path into the upper bits of a positive 64-bit number."""
    digest = hashlib.blake2b(path.encode(), digest_size=6).digest()
    return int.from_bytes(digest) >> 1 << SECTION_BITS


def _text_hash(title: str, section: sections.Section) -> int:
    text = "\n".join([title, *section.lines]).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=7).digest())


def _tags_and_topics(note: Note) -> set[str]:
    labels = {fold_word(f"topic:{topic[:_MAX_LABEL]}") for topic in note.topics}
    for tag in set(note.tags):
        labels.update(_with_parents("tag", tag))
    return labels


def _with_parents(kind: str, value: str) -> set[str]:
    """A nested tag also counts as its parents, and a note as being in each folder above it."""
    parts = value[:_MAX_LABEL].split("/")
    return {fold_word(f"{kind}:{'/'.join(parts[:depth])}") for depth in range(1, len(parts) + 1)}


def _without(terms: str, present: set[str]) -> str:
    return " ".join([term for term in terms.split() if term not in present])
