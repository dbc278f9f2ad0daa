"""A prompt drawn from a real note, which recall must answer with that note."""

import tantivy

from radar_hooks.index import recall
from radar_hooks.index.rank import hits
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.records import Sample, Shown
from radar_hooks.index.store import Index
from radar_hooks.vault.context import Context

_TRIES = 40  # some notes say too little to be asked for
_FIRST_LINES = 8
_MAX_WORDS = 25
_MAX_LINE_BYTES = 380


def draw(context: Context) -> Sample:
    """Return an empty sample if there is no note."""
    vault = context.but(folder="", actor=None).vault  # the hook is tried outside any project
    index = Index(context.root).for_recall(vault)
    sample: Sample = {}
    everything = index.narrowed(tantivy.Query.all_query())
    first_sections = index.searcher.search(everything, _TRIES, order_by_field="id")
    for _, address in first_sections.hits:
        section = Candidate(index, address)
        sample = {"path": section.path, "prompt": _prompt_from(section.shown)}
        for hit in recall.Recall(vault, index, sample["prompt"], "quiet").hits[:2]:
            if hit["path"] == section.path:
                sample["line"] = hits.line_of(hit, _MAX_LINE_BYTES)
                return sample
    return sample


def _prompt_from(shown: Shown) -> str:
    lines = [line for line in shown["lines"] if line.strip("# ") != shown["title"]]
    longest = max(lines[:_FIRST_LINES], key=len, default="")
    words = " ".join(longest.split()[:_MAX_WORDS])
    # A host would take a prompt that starts with one of these for a command.
    return f"{shown['title']}: {words}".lstrip("-/!<@# ")
