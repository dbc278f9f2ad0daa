"""The German and English words that turn a statement round, point back or state a fact."""

_PUNCTUATION = "*_`\"'“”„()[]{}<>.,;:!?|#…"
_MAX_ASIDE_WORDS = 2
_NEGATIONS = frozenset(
    """
    not no never none nor neither nothing nobody cannot dont without unless except only avoid
    instead forbidden prohibited banned disallowed rejected declined discarded dropped abandoned
    reverted withdrawn cancelled canceled deprecated obsolete outdated superseded unsupported
    wrong incorrect bad false myth myths mistake mistakes anti-pattern anti-patterns antipattern
    antipatterns non-goals don'ts donts out-of-scope dangerous unsafe
    nicht nie niemals nichts niemand kein keine keinen keinem keiner keines keinesfalls weder ohne
    außer ausser nur statt anstatt vermeide vermeiden verboten untersagt tabu verworfen verworfene
    verworfenes abgelehnt abgelehnte zurückgenommen rückgängig gestrichen veraltet veraltete
    überholt falsch irrtum irrtümer gefährlich nicht-ziele
    """.split()
)
_SIGNS = ("n't", "~~", "dry-run", "dryrun", "whatif", "❌", "✗", "✘", "🚫", "⛔")
# In a heading or lead-in, these say that what follows is not today's advice.
_RESERVATIONS = frozenset(
    """
    alternatives alternative considered failed tried old former previous before legacy deferred
    future ideas proposed planned draft scope pitfalls warning danger caution archive archived
    alternativen erwogen gescheitert gescheiterte versucht alt alte früher frühere vorher ideen
    geplant entwurf fallen warnung achtung vorsicht archiv
    """.split()
)
_POINTERS = frozenset(
    """
    this that these those it they so then but however therefore otherwise instead both
    dies diese dieser dieses es sie er dann aber deshalb daher sonst dafür dabei damit stattdessen
    """.split()
)
_AHEAD = frozenset(
    "following below folgende folgenden folgender folgendes nachfolgende unten".split()
)
# These point either way, so the text around them must tell which.
_GROUPS = frozenset("these diese dieser davon".split())
_BEHIND = frozenset("above das oben obige obigen obiges davon".split())
_VERDICTS = frozenset("status verdict result outcome ergebnis urteil fazit".split())
_MAX_VERDICT_WORDS = 14
_CLAIMS = frozenset(
    """
    must always never because instead only should requires needs means causes use uses fix
    muss müssen immer nie niemals weil statt stattdessen nur soll braucht bedeutet nutze lösung
    """.split()
)
# Headings, under which a note gives its result, or only the occasion and the references.
_RESULTS = frozenset(
    """
    learned learnings lessons solution fix decision decisions rules conclusion takeaways gotchas
    gelernt erkenntnisse lösung entscheidung entscheidungen regeln fazit ergebnis
    """.split()
)
_ASIDES = frozenset(
    """
    prompt request references links related sources files commits contents
    anfrage anlass verweise siehe quellen dateien inhalt
    """.split()
)


def negates(text: str) -> bool:
    text = text.lower().replace("’", "'")
    return any(map(text.__contains__, _SIGNS)) or not _NEGATIONS.isdisjoint(_words(text))


def has_reservation(text: str) -> bool:
    return negates(text) or not _RESERVATIONS.isdisjoint(_words(text))


def points_back(sentence: str) -> bool:
    return not _POINTERS.isdisjoint(_words(sentence)[:1])


def mentions_the_above(sentence: str) -> bool:
    return not _POINTERS.isdisjoint(_words(sentence)) or sentence.startswith("Das ")


def warns_ahead(sentence: str) -> bool:
    """Say whether it is like "Do not do the following."."""
    return negates(sentence) and not _AHEAD.isdisjoint(_words(sentence))


def warns_of_several(sentence: str) -> bool:
    """Say whether it is like "None of these worked."."""
    return warns_ahead(sentence) or (negates(sentence) and not _GROUPS.isdisjoint(_words(sentence)))


def is_verdict(sentence: str) -> bool:
    """Say whether it is short, like "Never do this." or "Status: rejected", and looks back."""
    words = _words(sentence)
    if len(words) > _MAX_VERDICT_WORDS or warns_ahead(sentence) or not negates(sentence):
        return False
    return words[0] in _VERDICTS or not (_POINTERS | _BEHIND).isdisjoint(words)


def claims(text: str) -> bool:
    return not _CLAIMS.isdisjoint(_words(text))


def names_result(heading: str) -> bool:
    return not _RESULTS.isdisjoint(_words(heading))


def names_aside(heading: str) -> bool:
    words = _words(heading)
    return len(words) <= _MAX_ASIDE_WORDS and not _ASIDES.isdisjoint(words)


def _words(text: str) -> list[str]:
    return [word.strip(_PUNCTUATION) for word in text.lower().split()]
