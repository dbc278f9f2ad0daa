"""What the briefing says about the vault, the board, and what could not be read."""

from radar_hooks.core.texts import Text

NOTE_COUNT = Text(" ({notes} notes)", " ({notes} Notizen)")
RULES = (
    Text(
        "Matching lines are shown before each prompt. "
        "To look for more, use the radar MCP tools `search` and `read`.",
        "Passende Zeilen erscheinen vor jedem Prompt. "
        "Weitersuchen: die radar-MCP-Tools `search` und `read`.",
    ),
    Text(
        "On intentions, decisions and history the document wins; on a machine's current "
        "state the measurement wins, and then the document is corrected.",
        "Bei Absichten, Entscheidungen und Geschichte gilt das Dokument; beim aktuellen "
        "Zustand eines Rechners gilt die Messung, und danach wird das Dokument korrigiert.",
    ),
    Text(
        "Write down decisions, causes and fixes that a later session needs, with the MCP tool "
        "`add`, of the kind dated (can go out of date) or durable (a principle).",
        "Halte Entscheidungen, Ursachen und Lösungen für spätere Sitzungen fest, mit dem MCP-Tool "
        "`add` und kind dated (kann veralten) oder durable (ein Grundsatz).",
    ),
    Text(
        "What another agent or machine could need belongs in this vault, not in your own "
        "memory files, which only you read.",
        "Was andere Agenten oder Rechner brauchen könnten, gehört in diesen Vault, nicht in "
        "deine eigenen Memory-Dateien, die nur du liest.",
    ),
    Text(
        "Never edit notes directly. Add to one with `append`; flag a wrong one: `correct`.",
        "Notizen nie direkt ändern. Ergänzen: `append`; als falsch markieren: `correct`.",
    ),
)
# One of these two follows the rules.
COMMAND = Text(
    "Without these tools, use the command, which takes text on stdin: "
    '{cli} search "words", add "TITLE" --kind dated, board claim ID.',
    "Ohne diese Tools nimm den Befehl, der Text auf stdin liest: "
    '{cli} search "Wörter", add "TITEL" --kind dated, board claim ID.',
)
SANDBOX = Text(
    "The sandbox can keep {cli} from working in the shell, so keep to the MCP tools.",
    "Die Sandbox kann {cli} in der Shell blockieren. Bleib deshalb bei den MCP-Tools.",
)
STANDING = Text(
    "Standing rules that the person wrote or confirmed ({count}). Follow them:",
    "Feste Regeln, die die Person geschrieben oder bestätigt hat ({count}). Befolge sie:",
)
STANDING_LEFT_OUT = Text(
    "Standing rules left out as too long, too many or empty: {count}, such as {paths}. "
    "Tell the person; `radar-hooks doctor` names the limits.",
    "Ausgelassene feste Regeln (zu lang, zu viele oder leer): {count}, etwa {paths}. "
    "Sag es der Person; `radar-hooks doctor` nennt die Grenzen.",
)
CARDS = Text(
    "Cards for this machine; claim before starting: `board_claim` ({count}; `board_list`).",
    "Karten für diesen Rechner; vor Arbeitsbeginn beanspruchen: `board_claim` "
    "({count}; `board_list`).",
)
CARDS_ELSEWHERE = Text(
    "Cards that wait for this machine in other projects: {count}.",
    "Karten, die in anderen Projekten auf diesen Rechner warten: {count}.",
)
BOARD_PROBLEMS = Text("What is wrong with the board.", "Was am Board nicht stimmt.")
ALARMS = Text("Alarms, to mention to the person.", "Alarme, die die Person erfahren sollte.")
WAITING = Text(
    "Waiting for the person: {what}. Tell them once that `radar-hooks desk` shows this. "
    "It is their job, not yours.",
    "Auf die Person wartet: {what}. Sag ihr einmal, dass `radar-hooks desk` das zeigt. "
    "Es ist ihre Aufgabe, nicht deine.",
)
ONE_DECISION = Text("1 decision", "1 Entscheidung")
DECISIONS = Text("{count} decisions", "{count} Entscheidungen")
ONE_OLD_NOTE = Text("1 old inbox note", "1 alte Notiz im Eingang")
OLD_NOTES = Text("{count} old inbox notes", "{count} alte Notizen im Eingang")

NO_VAULT = Text(
    "Could not look at the vault ({why}), so rules, cards and the project's state are "
    "missing here, and silence before a prompt does not mean that no note exists. "
    "The person can call `radar-hooks doctor`.",
    "Der Vault war nicht lesbar ({why}). Regeln, Karten und Projektstand fehlen daher, und "
    "Schweigen vor einem Prompt heißt nicht, dass es keine Notiz gibt. "
    "Die Person kann `radar-hooks doctor` ausführen.",
)
NO_INDEX = Text(
    "Could not open the index, so no lines are shown before prompts until it is "
    "rebuilt. That does not mean that no note exists.",
    "Der Index ließ sich nicht öffnen. Bis er neu gebaut ist, erscheinen vor Prompts "
    "keine Zeilen. Das heißt nicht, dass es keine Notiz gibt.",
)
LATE = Text("Not read in time: {what}.", "Nicht rechtzeitig gelesen: {what}.")
FAILED = Text("Could not be read: {what}.", "Nicht lesbar: {what}.")
# The briefing has its sections in this order.
SECTIONS = {
    "index": Text("the index", "der Index"),
    "rules": Text("the standing rules", "die festen Regeln"),
    "alarms": Text("the alarms", "die Alarme"),
    "resume": Text(
        "where this project stands; call `resume`", "der Stand dieses Projekts; siehe `resume`"
    ),
    "board": Text("the board; call `board_list`", "das Board; siehe `board_list`"),
}
