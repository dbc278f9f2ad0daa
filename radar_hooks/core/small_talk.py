"""Words by which people are friendly to an agent, and which ask for nothing.

They are in lower case, with ae, oe and ue for the umlauts. Hooks import this module.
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
