"""What search stores and returns. Hooks import this for the type checker only."""

from typing import NamedTuple, NotRequired, TypedDict

from radar_hooks.core.settings.records import Whose
from radar_hooks.vault.files.listing import FileSignature

Row = tuple[int, int, str]  # a line's number, shape and text


class SectionCorrection(TypedDict):
    first: int  # the lines of the section, counted from 1
    last: int
    text: str


class Answer(TypedDict):
    """What to show in place of an error or a question."""

    first: int  # the lines that it answers
    last: int
    certain: bool  # if not, they count as an error only when the prompt repeats them
    number: int  # where the answer starts
    lines: list[str]


class Trigger(TypedDict):
    """A command or path, with what its note says about it."""

    when: str
    clue: str  # letters that every matching call holds
    is_command: bool
    is_path: bool
    remedies: list[str]  # commands that the note advises
    precautions: list[str]  # those that make the trigger safe if they run before it
    line: int  # where the text starts
    title: str
    text: str
    correction: str


class Facts(Whose, total=False):
    """What a note says about itself. A key whose value would be empty or false is left out.

    Keys that start with `_` are in the catalogue only, and not in the index that hooks read.
    """

    kind: str
    as_of: str
    expires: float
    corrected: str  # about the whole note
    _corrected_sections: list[SectionCorrection]
    notices: list[list[int]]  # the first and last line of each
    deprecated: bool
    unmerged: bool
    unclear: bool  # a date cannot be read
    trust: int
    sourced: int  # how many independent sources it cites
    _successor: str
    _sources: list[dict[str, str]]
    _id: str
    _type: str
    _status: str
    _topics: list[str]
    _captured: list[str]
    _planned: bool
    _rule: bool
    _listing: bool
    _board: bool
    triggered: bool  # all that a hit needs to know of them
    _triggers: list[Trigger]


class Relations(TypedDict, total=False):
    """What other notes and files say about one note."""

    successor: str
    proposed: str  # a successor on which nobody has decided yet
    conflicts: list[str]
    stale: str  # the name of a source that has changed
    cards: list[str]  # the notes that stand in for a digested capture; there may be none
    whose: dict[str, Whose]  # of the notes that are named above, if they say


class Rule(TypedDict):
    """A note with `when: always`."""

    file: list[int]  # size and modification time
    settings: str  # those of the vault under which it was read
    projects: list[str]  # without any, it holds everywhere
    is_vouched: bool  # a person wrote or confirmed it as a rule
    text: str  # what they vouched for
    proposed: str  # the whole text, if any of it awaits a person
    facts: Facts
    relations: Relations


class TriggerRow(TypedDict):
    """One note in the table of triggers."""

    path: str
    file: list[int]  # size and modification time
    facts: Facts
    relations: Relations


class CatalogueEntry(NamedTuple):
    """One note as it was last indexed. It is stored as a JSON list in this order."""

    signature: FileSignature
    checksum: int
    linked: list[str]  # a key for each file name that it links to
    facts: Facts
    skip_reason: str  # empty if the note is searched
    is_generated: bool = False  # it is left out on purpose, so no search has missed it


class IndexState(TypedDict, total=False):
    """The contents of state.json."""

    stamp: str
    generation: str  # the folder that holds the current index
    redacted: str
    ignore: list[str]
    cursor: int  # where the next refresh goes on rereading
    fresh: list[str]  # the notes that changed last
    notes: int
    excluded: int  # how many of the notes the editor hides


class Shown(TypedDict):
    """What is stored with a section, so that a hit needs no parser."""

    title: str
    numbers: list[int]  # of the lines, counted from 1
    lines: list[str]
    shapes: list[int]  # see `statements/outline.py`
    before: list[Row]  # lines of other sections that its statements need
    after: list[Row]
    is_whole: bool  # the note has no other section
    body: int  # the number of the first line below the header
    links: float  # the share of lines that are only a link
    file: list[int]  # size and modification time
    encoding: str
    genre: str  # see `language/genres.py`
    language: str  # empty if the note does not show it
    facts: Facts
    notice_lines: list[int]
    notice_count: int
    corrections: list[SectionCorrection]  # the innermost comes first
    bare: list[int]  # the lines that say nothing when they are shown alone
    answers: list[Answer]


class Hit(TypedDict):
    path: str
    line: int
    title: str
    snippet: str
    score: float
    flags: list[str]
    remark: str
    whole: NotRequired[str]  # all of a short note, for a hook that has the room
    chance: NotRequired[float]  # that it helps; only for merging the hits of several vaults
    focus: NotRequired[int]  # where in the snippet a hook that must cut it starts
    matches: NotRequired[list[str]]  # from `search`, but not from the hook
    terms: NotRequired[list[str]]  # this and the next two come with `explain`
    signals: NotRequired[dict[str, float]]
    tie: NotRequired[str]


class Mode(TypedDict):
    """Whether the answer is `plain` or `semantic`, and why meaning was not used if it is set up."""

    mode: str
    fallback: NotRequired[str]


class ExplainedTerm(TypedDict):
    term: str
    sections: int
    excluded: int  # further sections, in notes that the editor hides
    weight: float


class Verdict(TypedDict):
    """What the hook would make of the same prompt."""

    speaks: bool
    why: str
    paths: list[str]
    signals: dict[str, float]


class Explanation(TypedDict):
    terms: list[ExplainedTerm]
    gate: Verdict


class NotSearched(TypedDict):
    path: str
    reason: str


class SearchedVault(TypedDict):
    name: str  # empty for the first
    folder: str


class SearchResult(Mode):
    hits: list[Hit]
    searched: int
    vault: str
    typos: dict[str, str]
    explain: NotRequired[Explanation]
    # `catalog.index.search` adds these three.
    not_searched: NotRequired[list[NotSearched]]
    not_searched_count: NotRequired[int]
    ignore: NotRequired[list[str]]
    vaults: NotRequired[list[SearchedVault]]  # on a machine with several, those that answered


class Sample(TypedDict, total=False):
    """A prompt drawn from a note. It has a `line` if recall answered it with that note."""

    path: str
    prompt: str
    line: str
