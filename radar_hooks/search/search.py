"""Search for people and tools: the hook's ranking without its reticence, and with phrases, filters and reasons."""

import re
from collections.abc import Sequence
from typing import Any

import tantivy

from radar_hooks.base.decoding import readable
from radar_hooks.search import analysis, hits, prompt, ranking, selection, ties, typos
from radar_hooks.search.query import Query
from radar_hooks.search.recall import Recall
from radar_hooks.search.semantic.meaning import Meaning
from radar_hooks.search.signals import Candidate
from radar_hooks.search.store import Index
from radar_hooks.vault.marker import Vault

Json = dict[str, Any]
# In anything longer than a typed query, such as a pasted report, quotes are just punctuation.
_MAX_TYPED_WORDS = 16
_PHRASE_CANDIDATES = 200


def search(
    vault: Vault,
    asked: str,
    limit: int = 5,
    paths: Sequence[str] = (),
    tags: Sequence[str] = (),
    topics: Sequence[str] = (),
    project: str = "",
    explain: str = "",
    model: str = "",
) -> Json:
    """`explain` is the hook's mode, for which the gate's verdict is wanted. `model` adds recall by meaning."""
    asked = readable(asked)
    meaning = Meaning(model, vault.root, asked) if model else None
    index = Index(vault.root)
    passages = prompt.passages(asked)
    query = Query(index, passages, chat=False)
    typed = "\n" not in asked.strip() and len(asked.split()) <= _MAX_TYPED_WORDS
    if meant := typos.corrections(query) if typed else {}:
        query = Query(index, [*passages, (" ".join(meant.values()), 1.0)], chat=False)
    phrases = re.findall(r'"([^"]+)"', analysis.normalize(asked)) if typed else []
    conditions = _filters(index, paths, tags, topics) + [
        clause for text in phrases for clause in _all_of(index, text)
    ]
    candidates = ranking.measured(query, max(limit, _PHRASE_CANDIDATES * bool(phrases)), conditions)
    candidates = _saying(candidates, phrases)
    ranked = ranking.order(candidates)
    if meaning:
        ranked = (
            _saying(meaning.fused(query, ranked, candidates, conditions, wanted=limit), phrases)
            or ranked
        )
    mode = meaning.report() if meaning else {"mode": "plain"}
    found: list[Json] = []
    chosen = selection.for_search(ties.settle(vault, index, ranked, project), limit)
    for candidate in selection.with_successors(query, chosen, limit):
        if len(found) < limit and (hit := hits.describe(vault, query, candidate)):
            hit["matches"] = sorted(
                {chunk for chunk, weight in hits.marked(query, hit["snippet"]) if weight}
            )
            found.append({**hit, **(_why(candidate) if explain else {})})
    result = {
        "hits": found,
        "searched": index.state["notes"],
        "vault": vault.root,
        "typos": meant,
        **mode,
    }
    if explain:
        meaning = Meaning(model, vault.root, asked) if mode["mode"] == "semantic" else None
        result["explain"] = _verdict(
            Recall(vault, index, asked, explain, project, meaning), asked, explain
        )
    return result


def _filters(
    index: Index, paths: Sequence[str], tags: Sequence[str], topics: Sequence[str]
) -> list[tantivy.Query]:
    """Any of the paths, and all of the tags and topics."""

    def label(kind: str, value: str) -> str:
        return analysis.fold(analysis.normalize(f"{kind}:{readable(value)}"))

    folders = [
        re.sub(r"^\./|/\**$", "", path.replace("\\", "/").removeprefix(index.root)).strip("/")
        for path in paths
    ]
    conditions = [index.labelled(label("tag", tag.lstrip("#"))) for tag in tags]
    conditions += [index.labelled(label("topic", topic)) for topic in topics]
    if folders and not {"", "."} & set(folders):
        conditions.append(
            ranking.any_of([index.term("labels", label("path", folder)) for folder in folders])
        )
    return conditions


def _all_of(index: Index, phrase: str) -> list[tantivy.Query]:
    return [
        index.term("terms", term) for chunk in phrase.split() for term in analysis.terms(chunk)[:1]
    ]


def _saying(candidates: list[Candidate], phrases: list[str]) -> list[Candidate]:
    def spaced(text: str) -> str:
        return " " + " ".join(re.findall(r"[^\W_]+", analysis.fold(text))) + " "

    def says(candidate: Candidate, phrase: str) -> bool:
        return spaced(phrase) in spaced(
            " ".join([candidate.shown["title"], *candidate.shown["lines"]])
        )

    return [
        candidate for candidate in candidates if all(says(candidate, phrase) for phrase in phrases)
    ]


def _why(candidate: Candidate) -> Json:
    return {
        "terms": [word.text for word in candidate.matched],
        "signals": {name: round(value, 2) for name, value in candidate.signals.items()},
        "tie": candidate.reason,
    }


def _verdict(hook: Recall, asked: str, mode: str) -> Json:
    identifiers = [word.text for word in hook.query.identifiers]
    if prompt.is_machine_made(asked):
        hook.hits, why = [], "it is a task notification"
    elif not hook.query.all_words:
        why = "the prompt has no word that names a subject"
    elif not hook.signals:
        why = "no note holds any of its terms"
    else:
        above = hook.chance >= hook.threshold
        why = f"the gate's {hook.chance:.2f} is {'above' if above else 'below'} {hook.threshold} ({mode})"
        why += f", but a note holds {', '.join(identifiers)}" if hook.hits and not above else ""
    terms = sorted(hook.query.all_words, key=lambda word: (not word.sections, -word.weight))[:60]
    return {
        "terms": [
            {"term": w.text, "sections": w.sections, "weight": round(w.weight, 2)} for w in terms
        ],
        "gate": {
            "speaks": bool(hook.hits),
            "why": why,
            "paths": [hit["path"] for hit in hook.hits],
            "signals": {name: round(value, 2) for name, value in hook.signals.items()},
        },
    }
