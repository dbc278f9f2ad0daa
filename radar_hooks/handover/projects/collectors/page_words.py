"""What the German and English words in a page's headings and statuses mean."""

import re

from radar_hooks.knowledge.catalog import decisions

_SECTIONS = {
    "decision": r"\b(?:decisions?|\w*entscheidung(?:en)?|beschluss|beschlüsse)\b",
    "question": r"\b(?:questions?|(?:rück|detail|kern)?fragen?)\b",
    "blocker": (
        r"\b(?:block(?:ers?|ed|aden?|iert)|roadblocks?|hindernis(?:se)?"
        r"|waiting (?:on|for)|warte[nt]? auf)\b"
        r"|^\W*(?:waiting|blocking(?: issues)?)\W*$"
    ),
}
_SETTLED = re.compile(
    r"(?<!not )(?<!nicht )"
    r"\b(?:answered|resolved|closed|(?:beantwortet|geklärt|gelöst|erledigt)e?)\b"
)
_UNDECIDED = {
    "rejected": decisions.REJECTED,
    "proposed": (
        r"proposed|proposals?|drafts?|open|pending|undecided|deferred|postponed|tbd|wip|idea"
        r"|in.progress|(?:in|under).(?:review|discussion)|not (?:yet )?decided"
        r"|vorschlag|vorschläge|entwurf|entwürfe|idee|in.(?:prüfung|diskussion|arbeit)"
        r"|nicht entschieden|(?:vorgeschlagen|offen|ausstehend|vertagt)e?"
    ),
}
_NOTHING = re.compile(
    r"\W*(?:(?:none|nothing|nobody|no ?one|no|n/?a|null|nil|false"
    r"|kein(?:e[rs]?|s)?|nichts|niemand(?:en)?|nein)"
    r"(?: yet| so far| bisher)?\W*)?",
    re.IGNORECASE,
)
_STATES = {
    "done": (
        "done|completed?|finished|closed|answered|resolved"
        "|erledigt|fertig|abgeschlossen|beantwortet"
    ),
    "cancelled": (
        "cancell?ed|dropped|withdrawn|obsolete|abgebrochen|verworfen|zurückgezogen|hinfällig"
    ),
    "running": "active|aktiv|in.progress|doing|in.arbeit|laufend|läuft|wip",
}


def state(status: str) -> str:
    for name, words in _STATES.items():
        if re.fullmatch(words, status.strip().lower()):
            return name
    return "open"


def undecided_state(said: str) -> str:
    """Return "rejected" or "proposed" if a status or heading says so, or else an empty string."""
    for name, words in _UNDECIDED.items():
        if re.match(rf"\W*(?:{words})\b", said.lower()):
            return name
    return ""


def section_kind(heading: str) -> str:
    for kind, words in _SECTIONS.items():
        if re.search(words, heading.lower()):
            return kind
    return ""


def is_settled(heading: str) -> bool:
    return bool(_SETTLED.search(heading.lower()))


def means_nothing(said: str) -> bool:
    return bool(_NOTHING.fullmatch(said))
