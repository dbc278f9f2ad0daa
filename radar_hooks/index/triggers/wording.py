"""What a text warns against, and what it advises. Only German and English are understood."""

from collections.abc import Iterator
from typing import NamedTuple

from radar_hooks.core import lazy_re

# A code span, or a script or path that stands in the prose without one.
_CODE = lazy_re.compile(
    r"`([^`\n]+)`|(?<![^\s(])((?:~?/|\./)?(?:[\w.-]+/)*[\w-]+\.sh|(?:\./|/etc/)[\w./-]*\w)(?![\w/])"
)
_SPAN = lazy_re.compile(r"`([^`\n]+)`()")  # thirty times as quick, for a text without such paths
_MARK = "\0"  # stands for a piece of code while the words around it are read
# The prose is read in lower case, which is several times as quick as ignoring case.
_SENTENCE_END = lazy_re.compile(r"(?<=[.!?])\s+|\n")
_CLAUSE_END = lazy_re.compile(r"[,;(—–]|:(?! *\0)| - |\b(?:because|since|but|weil|sondern)\b")
_LISTED = lazy_re.compile(r"[\s,/]*(?:or|and|nor|oder|und|noch)?\s*")
_JOINED = lazy_re.compile(r"\s*(?:with|mit)(?: the| dem| der)?\s*")
_NEVER = r"never|nie|niemals|keinesfalls|auf keinen fall|nicht(?! (?:nur|vergessen))"
_FORBIDS = lazy_re.compile(
    rf"\b(?:{_NEVER}|(?:do|must|should)(?: not|n['’]t)(?! (?:forget|need|have|know|want))"
    r"|avoid|careful|beware|stop using|vermeide\w*|keine?|finger weg|vorsicht|achtung|warning"
    r"|caution|danger)\b\S*(?:\s+\S+){0,6}\s*$|\b(?:instead of|rather than|(?:an)?statt) (?:\w+ )?$"
)
_PRECEDES = lazy_re.compile(r"\b(?:before|vor|bevor)\b(?: \w+){0,2} *$")
_REQUIRED = lazy_re.compile(
    r"\b(?:without|before|until|unless|ohne|vor|bevor)"
    r"(?: (?:you|have|first|run|running|calling|a|the|du|vorher\w*|zuerst|erst|ein\w*|dem|das))* *$"
)
_ADVISES = lazy_re.compile(
    r"\b(?:use|prefer|pass|add|set|run|call|always|only|with|without|needs?|requires?"
    r"|first|erst|vorher|nimm|nutze|benutze|verwende|setze|stattdessen|immer|nur|mit|ohne|braucht|reicht)\b"
)
_REPLACES = lazy_re.compile(r"\b(?:use|prefer|instead|nimm|nutze|verwende|stattdessen)\b")
_IS_FINE = lazy_re.compile(
    r"\W*(?:is (?:fine|safe|ok)|instead|ist (?:sicher|ok|in ordnung))|.*\b(?:nehmen|setzen)\b"
)
_HARMS = lazy_re.compile(
    rf"\b(?:{_NEVER}|(?:must|should|may)(?: not|n['’]t)|deletes|wipes|destroys|erases|drops"
    r"|breaks|broke|corrupts|overwrites|kills|hangs|crashes|loses|empties|truncates|locks|leaks"
    r"|will (?:delete|wipe|destroy|erase|drop|break|corrupt|overwrite|kill|hang)|silently"
    r"|overwritten|(?:is|are) (?:auto-?)?generated|dangerous|unsafe|forbidden|destructive"
    r"|löscht|verliert|zerstört|überschreibt|überschrieben|leert|hängt|kaputt|generiert|gefährlich"
    r"|verboten|vermeiden|tabu|verloren|(?:is|are) (?:gone|lost)|without (?:asking|warning)"
    r"|outage|downtime|data loss|datenverlust|ausfall|irreversibl[ey]|unwiderruflich)\b"
)
_BINDS = lazy_re.compile(r"\b(?:(?<!you )must|has to|^keep|muss|müssen)\b")
_DEMANDS = lazy_re.compile(
    r"\b(?:must|always|only|needs|requires|without|muss|immer|nur|braucht|ohne)\b"
)
_CONDITION = lazy_re.compile(r"^\W*(?:if|when|whenever|wenn|wer)\b")
_OR_ELSE = lazy_re.compile(r", (?:or|otherwise|sonst)\b")
# What may stand before the subject of a sentence, and how the advice that follows one starts.
_INTRODUCES = lazy_re.compile(
    r"(?:(?:running|calling|using|editing|a|an|the|plain|bare|script|command|file|if you \w+"
    r"|ein|das|der|die|skript|befehl|datei|nach) )*"
)
_INSTEAD = lazy_re.compile(
    r"^(?:use|prefer|stick to|wait|ask|always|never|do not|don['’]t|nimm|nutze|verwende|warte"
    r"|frag|erst|vorher|immer)\b|\b(?:instead(?! of)|first(?=\W*$)|is enough|stattdessen|reicht)\b"
)
_FIRST = lazy_re.compile(r"\b(?:first|before\w*|erst|zuerst|vor|vorher|bevor)\b")
_EDITS = lazy_re.compile(
    r"\b(?:edit\w*|touch|modify|change|generated|overwritten|by hand|von hand|änder\w*"
    r"|bearbeite\w*|anfassen|generiert|überschrieben)\b"
)
_ADDITION = lazy_re.compile(r"--?[a-zA-Z]|[A-Z_]+=\S*$")  # an option or a variable
_PLACEHOLDER = lazy_re.compile(
    r"<[\w -]+>|…|\$\{?\w+\}?|(?<!\S)(?:\.\.\.|NAME|FILE|PATH|HOST)(?!\S)"
)


class Mention(NamedTuple):
    code: str
    is_warned: bool  # or else it is advised
    is_about_editing: bool
    comes_first: bool  # it is advised as a step before another


def mentions(text: str) -> Iterator[Mention]:
    """Yield the code that the text warns against or advises. Each line is a paragraph."""
    has_path = ".sh" in text or "./" in text or "/etc/" in text
    pattern = _CODE if has_path else _SPAN
    parts = pattern.split(text)  # prose, and then the two groups of each piece of code
    if len(parts) == 1:
        return
    pieces = iter([span or bare for span, bare in zip(parts[1::3], parts[2::3], strict=True)])
    subject = ""  # of the sentence before, if that passed no judgement on it
    for sentence in _SENTENCE_END.split(_MARK.join(parts[::3]).lower().replace("*", "")):
        if not subject and _MARK not in sentence:
            continue
        gaps = sentence.split(_MARK)
        codes = [plain(next(pieces, "")) for _ in gaps[1:]]
        found = _in_sentence(gaps, codes)
        if subject and _INSTEAD.search(sentence):
            yield Mention(subject, is_warned=True, is_about_editing=False, comes_first=False)
        yield from found
        subject = ""
        if codes and _INTRODUCES.fullmatch(gaps[0]) and codes[0] not in [one.code for one in found]:
            subject = codes[0]


def plain(code: str) -> str:
    """Drop a shell's prompt and the words that only stand for a value. Within a word, that is *."""
    code = code.strip().removeprefix("$ ").replace("$HOME/", "~/")
    words = _PLACEHOLDER.sub(_MARK, code).split()
    return " ".join([word.replace(_MARK, "*") for word in words if word.strip("'\"") != _MARK])


def speaks_of_harm(text: str) -> bool:
    return bool(_HARMS.search(text.lower()))


def is_addition(code: str) -> bool:
    return bool(_ADDITION.match(code))


def _in_sentence(gaps: list[str], codes: list[str]) -> list[Mention]:
    sentence = _MARK.join(gaps)
    found: list[Mention] = []
    is_warned = None
    for place, code in enumerate(codes):
        if is_warned and is_addition(code) and _is_forbidden_with(gaps[place], sentence):
            found[-1] = found[-1]._replace(code=f"{found[-1].code} {code}")
            continue
        if not place or not _LISTED.fullmatch(gaps[place]):
            before = _MARK.join(gaps[: place + 1])
            after = _MARK.join(gaps[place + 1 :])
            is_warned = _is_warned(code, before, after, codes)
        if is_warned is not None:
            edits = bool(_EDITS.search(sentence))
            found.append(Mention(code, is_warned, edits, bool(_FIRST.search(sentence))))
    return found


def _is_forbidden_with(gap: str, sentence: str) -> bool:
    """Tell "never `a` with `-b`" from "only `a` with `-b`"."""
    return bool(_JOINED.fullmatch(gap)) and not _DEMANDS.search(sentence)


def _is_warned(code: str, before: str, after: str, codes: list[str]) -> bool | None:
    """Return False for advice, and None for code that is only named."""
    lead = _CLAUSE_END.split(before + _MARK)[-1].removesuffix(_MARK)
    near = lead.rpartition(_MARK)[2]
    rest = _CLAUSE_END.split(after)[0]
    if is_addition(code):
        is_missing = near.split()[-1:] in (["without"], ["ohne"])
        if is_missing or rest.strip().startswith(("fehlt", "is missing")):
            return False
        if _FORBIDS.search(near) or _HARMS.search(rest):
            return True
    if _REQUIRED.search(near) and _FORBIDS.search(_REQUIRED.sub("", lead)):
        return False  # as in "never deploy without `a`"
    if _FORBIDS.search(near) and not (near.rstrip().endswith(":") and _REPLACES.search(near)):
        return True
    if _PRECEDES.search(near) and len(codes) > 1:
        return True
    if _REPLACES.search(near) or _IS_FINE.match(rest):
        return False
    if _HARMS.search(lead):
        return None  # it is what comes to harm
    if _HARMS.search(rest) and not _FIRST.search(rest):
        return True
    if is_path(code) and _BINDS.search(lead + rest):
        return True
    if is_path(code) and _OR_ELSE.search(after) and _is_edit_under_rule(lead):
        return True
    if _DEMANDS.search(lead + rest) and any(map(is_addition, codes)) and not is_addition(code):
        return True
    is_cause = _CONDITION.search(lead) or not _ADVISES.search(lead + rest)
    if is_cause and _HARMS.search(after.partition(_MARK)[0]):
        return True
    return None if is_cause else False


def _is_edit_under_rule(lead: str) -> bool:
    """Know "when you change `a`, do this" and "in `a` no tabs"."""
    return bool(_CONDITION.search(lead)) or lead.strip() == "in"


def is_path(code: str) -> bool:
    return " " not in code and ("/" in code or "." in code or code.endswith("file"))
