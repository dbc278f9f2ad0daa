"""Search for people and tools: the hook's ranking without its bars, with phrases and filters."""

import re
from collections.abc import Sequence

import tantivy

from radar_hooks import hosts
from radar_hooks.core.decoding import readable
from radar_hooks.hosts import acting
from radar_hooks.index import explanation
from radar_hooks.index.language import prompt
from radar_hooks.index.language.spelling import fold_word, normalize
from radar_hooks.index.meaning.meaning import Meaning
from radar_hooks.index.rank import (
    chance,
    elsewhere,
    hits,
    phrases,
    ranking,
    selection,
    snippets,
    ties,
    typos,
)
from radar_hooks.index.rank.conversation import Conversation
from radar_hooks.index.rank.query import Query
from radar_hooks.index.rank.signals import Candidate
from radar_hooks.index.recall import Recall
from radar_hooks.index.records import Hit, Mode, SearchResult
from radar_hooks.index.store import Index
from radar_hooks.vault import muted
from radar_hooks.vault.marker import Vault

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
    folder: str = "",
    explain: str = "",
    model: str = "",
    vaults: int = 1,
) -> SearchResult:
    """`explain` names the `recall` setting to give a verdict for. `model` adds meaning.

    `folder` is where the caller works, and `vaults` says how many are searched.
    """
    asked = readable(asked)
    meaning = None
    if model:
        meaning = Meaning(model, vault.root, asked)
    index = Index(vault.root).for_search(vault)
    passages = prompt.passages(asked)
    query = Query(index, passages, chat=False)
    meant = {}
    quoted = []
    if _is_typed(asked):
        meant = typos.corrections(query)
        quoted = phrases.quoted(asked)
        if not quoted and not query.all_words and len(asked.split()) > 1:
            quoted = [asked]  # only common words, and the shell has taken the quotes away
    if meant:
        query = Query(index, [*passages, (" ".join(meant.values()), prompt.OWN)], chat=False)

    conditions = _filters(index, paths, tags, topics)
    ranked = elsewhere.step_back(vault, _rank(query, limit, conditions, quoted, meaning))
    mode: Mode = {"mode": "plain"}
    if meaning:
        mode = meaning.report()
    chosen = selection.for_search(
        ties.settle(vault, index, ranked, ties.project_name(folder)), limit
    )
    chosen = selection.with_successors(query, chosen, limit)
    result: SearchResult = {
        "hits": _describe(vault, query, chosen, limit, bool(explain)),
        "searched": index.state["notes"],
        "vault": vault.root,
        "typos": meant,
        "mode": mode["mode"],
    }
    if vaults > 1:
        _add_chances(result["hits"], query, ranked)
    if "fallback" in mode:
        result["fallback"] = mode["fallback"]
    if explain:
        if mode["mode"] != "semantic":
            model = ""
        hook = first_prompt(vault, index, asked, explain, folder, model, vaults)
        result["explain"] = explanation.for_hook(hook, asked, explain)
    return result


def first_prompt(
    vault: Vault, index: Index, asked: str, setting: str, folder: str, model: str, vaults: int = 1
) -> Recall:
    """Return what the hook makes of a conversation's first prompt. Nothing is logged."""
    meaning = None
    if model:
        meaning = Meaning(model, vault.root, asked)
    conversation = Conversation(muted=muted.paths(vault))
    conversation.locate(acting.running_host() or hosts.DEFAULT, folder)
    project = ties.project_name(folder)
    return Recall(vault, index, asked, setting, project, meaning, conversation, vaults)


def _add_chances(found: list[Hit], query: Query, ranked: list[Candidate]) -> None:
    """A section that was found by a phrase alone has no signals, and so no chance."""
    measured = {one.path: one for one in ranked if one.signals}
    evidence = chance.Evidence(query, list(measured.values()))
    for hit in found:
        if hit["path"] in measured:
            candidate = measured[hit["path"]]
            features = evidence.of(candidate)
            hit["chance"] = chance.MODELS["normal"].chance(features, candidate.distance)


def _is_typed(asked: str) -> bool:
    return "\n" not in asked.strip() and len(asked.split()) <= _MAX_TYPED_WORDS


def _rank(
    query: Query,
    limit: int,
    filters: list[tantivy.Query],
    quoted: list[str],
    meaning: Meaning | None,
) -> list[Candidate]:
    conditions = list(filters)
    wanted = limit
    if quoted:
        if not query.all_words:
            return phrases.scan(query.index, quoted, filters, limit)
        conditions += phrases.required_words(query.index, quoted)
        wanted = max(limit, _PHRASE_CANDIDATES)
    candidates = phrases.holders(ranking.measured(query, wanted, conditions), quoted)
    ranked = ranking.order(candidates)
    if not meaning:
        return ranked
    fused = meaning.fused(query, ranked, candidates, conditions, wanted=limit)
    return phrases.holders(fused, quoted) or ranked


def _describe(
    vault: Vault, query: Query, chosen: list[Candidate], limit: int, explain: bool
) -> list[Hit]:
    found: list[Hit] = []
    for candidate in chosen:
        if len(found) >= limit:
            break
        hit = hits.describe(vault, query, candidate)
        if not hit:
            continue
        hit.pop("whole", None)  # these two serve the limit on a hook's bytes
        hit.pop("focus", None)
        hit["matches"] = snippets.matching_chunks(query, hit["snippet"])
        if explain:
            explanation.add_to_hit(hit, candidate)
        found.append(hit)
    return found


def _filters(
    index: Index, paths: Sequence[str], tags: Sequence[str], topics: Sequence[str]
) -> list[tantivy.Query]:
    """Require any of the paths, and all of the tags and topics."""
    conditions = [index.labelled(_label("tag", tag.lstrip("#"))) for tag in tags]
    conditions += [index.labelled(_label("topic", topic)) for topic in topics]
    folders = [_folder_in_vault(index.root, path) for path in paths]
    is_whole_vault = not folders or "" in folders or "." in folders
    if not is_whole_vault:
        in_folders = [index.term("labels", _label("path", folder)) for folder in folders]
        conditions.append(ranking.any_of(in_folders))
    return conditions


def _label(kind: str, value: str) -> str:
    return fold_word(normalize(f"{kind}:{readable(value)}"))


def _folder_in_vault(root: str, path: str) -> str:
    relative = path.replace("\\", "/").removeprefix(root)
    return re.sub(r"^\./|/\**$", "", relative).strip("/")
