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


def is_negation(word: str) -> bool:
    word = word.lower().replace("’", "'")
    return word.strip(_PUNCTUATION) in _NEGATIONS or any(sign in word for sign in _SIGNS)


def negates(text: str) -> bool:
    return any(map(is_negation, text.split()))


def has_reservation(text: str) -> bool:
    return negates(text) or not _RESERVATIONS.isdisjoint(_words(text))


def points_back(sentence: str) -> bool:
    return not _POINTERS.isdisjoint(_words(sentence)[:1])


def mentions_the_above(sentence: str) -> bool:
    return not _POINTERS.isdisjoint(_words(sentence)) or sentence.startswith("Das ")


def claims(text: str) -> bool:
    return not _CLAIMS.isdisjoint(_words(text))


def names_result(heading: str) -> bool:
    return not _RESULTS.isdisjoint(_words(heading))


def names_aside(heading: str) -> bool:
    words = _words(heading)
    return len(words) <= _MAX_ASIDE_WORDS and not _ASIDES.isdisjoint(words)


def _words(text: str) -> list[str]:
    return [word.strip(_PUNCTUATION) for word in text.lower().split()]
