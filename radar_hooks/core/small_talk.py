"""What people say to an agent around the work: friendly words, "where was I?" and farewells.

The sets of words are in lower case, with ae, oe and ue for the umlauts. Hooks import this module.
"""

GREETINGS = frozenset("ah hallo hello hey hi hmm oh ok okay well".split())
PLEASE = frozenset("bitte please pls".split())
THANKS = frozenset("dank danke thank thanks thx".split())
PRAISE = frozenset(
    """
    alright awesome cool fine good great nice perfect
    gut klar passt perfekt prima super toll
    """.split()
)
GO_AHEAD = frozenset("continue go ja proceed weiter weitermachen yeah yep yes".split())
FAREWELLS = frozenset(
    """
    bye cheers cya goodbye later night today tomorrow tonight ty
    ciao dankeschoen feierabend heute morgen nacht spaeter tschau tschues tschuess
    """.split()
)
# These stand around a farewell, as in "enough for the day".
AROUND_FAREWELLS = frozenset(
    "day enough lot much weekend erstmal reicht schoenen schoenes wars wochenende".split()
)

_LONGEST_QUESTION = 300  # characters; in a longer prompt the words are about something else
_MARKS: dict[int, str | None] = {
    **dict.fromkeys(map(ord, ".,;:!?()\u2013\u2014"), "\n"),
    **dict.fromkeys(map(ord, "'\u2019*"), None),
}
_LEAD_INS = frozenset(
    "so and also now but just then always und jetzt nun aber dann na ach".split()
).union(GREETINGS, PLEASE)
POLITE = ("can you ", "could you ", "would you ", "will you ", "i want you to ", "remind me ")
_FILLERS = PLEASE.union(
    "again exactly last mal nochmal noch denn eigentlich gleich doch zuletzt gerade gestern "
    "genau".split()
)
_WHERE = {
    "en": (
        "where was i|where were we|where did i leave off|where did we leave off|where did i stop|"
        "where did we stop|where i left off|where we left off|where i was|where we were|"
        "what was i working on|what were we working on|what was i doing|what were we doing|"
        "pick up where we left off|pick up where i left off|continue where we left off|"
        "continue where i left off"
    ).split("|"),
    "de": (
        "wo war ich|wo waren wir|wo bin ich stehengeblieben|wo sind wir stehengeblieben|"
        "wo habe ich aufgehört|wo hab ich aufgehört|wo haben wir aufgehört|"
        "woran habe ich gearbeitet|woran hab ich gearbeitet|woran haben wir gearbeitet"
    ).split("|"),
}
# "Where was I with the login?" asks for the resume point, but "where was I wrong?" does not.
_AFTER_WHERE = frozenset(
    "with on in at here yesterday before time stehengeblieben dran mit bei beim im hier".split()
)
# A farewell is a clause that has one of these, and only `_AROUND_LEAVING` beside it.
_LEAVING = (
    "bye|goodbye|good night|gn|see you|see ya|cya|ttyl|signing off|logging off|heading out|"
    "call it a day|call it a night|calling it a day|calling it a night|going to bed|off to bed|"
    "gotta go|have to go|need to go|im off|for today|for tonight|"
    "for the day|for the night|for the week|tomorrow|nice weekend|good weekend|on monday|"
    "tschüss|tschüs|tschuess|tschau|ciao|feierabend|gute nacht|bis morgen|bis später|bis dann|"
    "bis bald|bis montag|bis nächste woche|für heute|fuer heute|morgen weiter|montag weiter|"
    "morgen gehts|morgen geht es|morgen machen|rest morgen|schönes wochenende|schönen abend|"
    "muss los|ins bett|bin weg|bin dann weg|mache schluss|mach schluss|machen schluss"
).split("|")
_AROUND_LEAVING = THANKS.union(
    PRAISE,
    "i im am we were well ill will thats that is it all enough done finished stop stopping here "
    "continue pick this up again the rest finish wrap wrapping back talk to you a have time "
    "lets for now later next week then more and off go going of can "
    "ich wir bin mache mach machen das wars war es ist reicht genug schluss fertig jetzt dann "
    "weiter geh gehe den der am alles erstmal schönen ein einen dir lass uns aufhören und".split(),
)
# Alone, these answer "when?".
_TIMES = ("tomorrow", "on monday", "for today", "for tonight", "für heute", "fuer heute")


def resume_language(prompt: str) -> str:
    """Return the language in which the prompt asks "where was I?", or "" if it does not."""
    if len(prompt) > _LONGEST_QUESTION:
        return ""
    for clause in clauses(prompt):
        for language, phrases in _WHERE.items():
            if not clause.startswith(tuple(phrases)):
                continue
            if any(_asks_where(clause, phrase) for phrase in phrases):
                return language
    return ""


def is_farewell(prompt: str) -> bool:
    """Tell "good night" and "bis morgen" from "print good night" and "the report for today"."""
    return len(prompt) <= _LONGEST_QUESTION and any(map(says_goodbye, clauses(prompt)))


def says_goodbye(clause: str) -> bool:
    if clause.startswith(("mach das ", "mach es ", "mach alles ")):
        return False  # "mach das bis morgen" sets a deadline
    padded = f" {' '.join(filter(str.isalnum, clause.split()))} "  # without emoji
    for phrase in _LEAVING:
        if f" {phrase} " in padded:
            beside = set(padded.replace(f" {phrase} ", " ").split())
            if beside <= _AROUND_LEAVING and (beside or phrase not in _TIMES):
                return True
    return False


def _asks_where(clause: str, phrase: str) -> bool:
    if not f"{clause} ".startswith(f"{phrase} "):
        return False
    rest = clause.removeprefix(phrase).split()
    return not rest or rest[0] in _AFTER_WHERE


def clauses(prompt: str) -> list[str]:
    """Split at punctuation, and leave out the words that only make a request polite."""
    plain = prompt.lower().replace("stehen geblieben", "stehengeblieben").replace(" - ", "\n")
    clauses = []
    for part in plain.translate(_MARKS).splitlines():
        words = [word for word in part.split() if word not in _FILLERS]
        while words and words[0] in _LEAD_INS:
            del words[0]
        clause = " ".join(words).removeprefix("lets ")
        for start in POLITE:
            clause = clause.removeprefix(start)
        clauses.append(clause)
    return clauses
