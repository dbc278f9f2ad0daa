"""The next step that an agent's answer states, in its own words."""

import re

from radar_hooks.core import lazy_re

_MOST_READ = 6000  # characters at the end of the answer
_MOST_ITEMS = 3

# These name the step that follows a colon or a dash, or that stands below them.
_LABEL = (
    r"(?:(?:the|your|my|our|suggested|recommended|immediate|possible|here is|here's|here are"
    r"|der|die|dein|deine|empfohlene[rn]?|mögliche[rn]?) )*"
    r"(?:next(?: steps?| up| actions?| tasks?| phase)?|up next|what's next|what to do next"
    r"|(?:still )?to[- ]?dos?|still (?:open|missing|pending)|open (?:items|points|tasks)"
    r"|remaining(?: work| steps?| tasks?| items| issues)?|outstanding|follow[- ]ups?"
    r"|(?:what's |what is )?left(?: to do)?|what remains|what still needs to be done"
    r"|nächste[rns]? (?:schritte?|aufgaben?)|als nächstes|weiteres vorgehen|so geht es weiter"
    r"|wie es weitergeht|was noch (?:fehlt|zu tun ist|offen ist)|(?:noch )?offen(?: bleibt)?"
    r"|offene (?:punkte|aufgaben)|(?:noch )?zu (?:tun|erledigen)|(?:noch )?ausstehend)"
    r"(?: (?:when|once|after|for|before|wenn|sobald|nach|für|vor) [^:.!?]{1,40}?)?"
    r"(?: \([^()]{1,30}\))?(?: (?:is|are|would be|ist|sind|wäre))?"
)
_LABELLED = lazy_re.compile(rf"{_LABEL}(?:\s*:|\s+[-\u2013\u2014→] |$)\s*", re.IGNORECASE)
# A sentence that begins like this is the step.
_STATED = lazy_re.compile(
    r"(?:the |your |our |my )?(?:\w+ )?next (?:\w+ )?(?:step|task|thing)s? "
    r"(?:\w+ ){0,3}?(?:is|are|would|will|should)\b"
    r"|next,? (?:i|we|you)(?:'ll|'d| will| would| should| need| can| could)\b|next, (?!let)"
    r"|(?:the only |all that's |all that |what's |what )(?:\w+ )?(?:remain|left)\w* "
    r"(?:\w+ ){0,2}?(?:is|would)\b"
    r"|(?:you|we|i) (?:still|now|just) (?:need|have) to |you(?:'ll| will) (?:\w+ )?need to "
    r"|als nächstes |(?:der|dein|im) nächsten? schritt |weiter geht(?:'s|s| es) mit "
    r"|(?:jetzt |nun |es )?(?:fehlt|fehlen|bleibt|bleiben) (?:jetzt )?(?:nur )?noch "
    r"|offen (?:ist|sind|bleibt|bleiben) |(?:du musst|wir müssen|ich muss) (?:\w+ ){0,2}?noch "
    r"|(?:jetzt|nun) (?:musst du|müssen wir) ",
    re.IGNORECASE,
)
_OFFER = lazy_re.compile(
    r"(?:(?:do you )?want me to|would you like me to|(?:shall|should) (?:i|we)"
    r"|soll ich|sollen wir|(?:möchtest|willst) du, dass ich) .*\?$"
    r"|(?:[\w ]{1,30} (?:is|are|ist|sind) )?(?:ready (?:to|for)|bereit (?:zum|zur|für)) "
    r"(?!(?:the|your|die|deine) (?:next|nächste)|go\b|use\b)",
    re.IGNORECASE,
)
_VAGUE = lazy_re.compile(
    r"\b(?:any|anything|something|else|etwas|sonst|irgend\w+|weitere[sn]?)\b", re.IGNORECASE
)
_NOTHING = lazy_re.compile(
    r"(?:(?:offen|es) \w+ )?(?:none|nothing|no|n/a|nichts|keine?[rs]?)\b|\W*\d*\W*$", re.IGNORECASE
)
_ITEM = lazy_re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+(?:\[ \]\s*)?")
# "z. B.", "e.g." and "3. Mai" end no sentence.
_SENTENCE_END = lazy_re.compile(r"(?<=[.!?])(?<!\s\w\.)(?<!\.[a-zB]\.)\s+(?=[A-ZÄÖÜ])")


def stated_in(answer: str) -> str:
    """Return the last step that is stated, or else what the answer ends by offering, or ""."""
    lines = _lines(answer)
    for number in reversed(range(len(lines))):
        step = _step_in(lines[number], lines[number + 1 :])
        if step:
            return "" if _NOTHING.match(step) else step
    for line in lines[-1:]:
        for sentence in _SENTENCE_END.split(_plain(line)):
            if _OFFER.match(sentence) and not _VAGUE.search(sentence):
                return sentence
    return ""


def _lines(answer: str) -> list[str]:
    """Return the lines that have words. Code keeps its backticks, so that it states nothing."""
    lines = []
    is_code = False
    for line in answer.splitlines():
        if line.lstrip().startswith(("```", "~~~")):
            is_code = not is_code
        elif any(letter.isalnum() for letter in line):
            lines.append(f"`{line.strip()}`" if is_code else line)
    return "\n".join(lines)[-_MOST_READ:].splitlines()


def _plain(line: str) -> str:
    """Remove emphasis, and the marks of a heading or a list."""
    line = line.replace("**", "").replace("\u2019", "'")
    return re.sub(r"^(?:\d+[.)] |\[ \]|[^\w`\"'/.|])+", "", line).strip()


def _step_in(line: str, below: list[str]) -> str:
    sentences = _SENTENCE_END.split(_plain(line))
    for number, sentence in enumerate(sentences):
        label = _LABELLED.match(sentence)
        if label:
            step = sentence[label.end() :]
        elif _STATED.match(sentence) and not sentence.endswith("?"):
            step = sentence
        else:
            continue
        is_last = number == len(sentences) - 1
        if is_last and (not step or step.endswith(":")):
            return f"{step} {_listed(below)}".strip()
        return step
    return ""


def _listed(lines: list[str]) -> str:
    """Return the first items of the list that the lines begin with, or else the first line."""
    if not lines:
        return ""
    first = _ITEM.match(lines[0])
    if not first:
        if lines[0].endswith(":"):
            return f"{_plain(lines[0])} {' '.join(map(_plain, lines[1:2]))}".strip()
        return _plain(lines[0])
    items = []
    for line in lines:
        if _indent(line) > _indent(lines[0]):
            continue
        if _indent(line) < _indent(lines[0]) or not _ITEM.match(line):
            break
        if "[x]" not in line.lower():
            items.append(_plain(line).rstrip(".:"))
    return "; ".join(items[:_MOST_ITEMS])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
