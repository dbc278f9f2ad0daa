"""The labels of a resume point, and the reminder to make one."""

from radar_hooks.core.texts import Text, openings

CHECKPOINT = Text("Checkpoint", "Checkpoint")
NEXT_STEP = Text("Next step", "Nächster Schritt")
PAGE_STEP = Text("Next step on the page", "Nächster Schritt laut Seite")
CHAT_STEP = Text("Next step in the last chat", "Nächster Schritt laut letztem Chat")
LAST_ACTIVITY = Text("Last activity", "Letzte Aktivität")
TASK = Text("Task", "Aufgabe")
BLOCKER = Text("Blocker", "Blockade")
DECISION = Text("Decision", "Entscheidung")
OPEN_QUESTION = Text("Open question", "Offene Frage")
WORKSTREAM = Text("Workstream", "Arbeitsstrang")
WORK = Text("Unshared work", "Nicht geteilte Arbeit")
CHAT = Text("Last chat", "Letzter Chat")
CONFLICT = Text("Conflict", "Widerspruch")

SEE_PAGE = Text("See [{page}]({page}).", "Siehe [{page}]({page}).")
NOT_READ = Text("Not read: {what}", "Nicht gelesen: {what}")
BRIEFING_HEADING = Text(
    "Where {name} stands (only `confirmed` is fact; `resume`, `checkpoint`).",
    "Stand von {name} (nur `confirmed` ist Tatsache; `resume`, `checkpoint`).",
)
FAREWELL = Text(
    openings.PREFIX + "the person is leaving while work is open. Unless you just have, record "
    "where it stands and the next step, with the radar MCP tool `checkpoint`.",
    openings.PREFIX + "Die Person hört auf, und Arbeit ist noch offen. Falls nicht eben geschehen, "
    "halte den Stand und den nächsten Schritt fest, mit dem radar-MCP-Tool `checkpoint`.",
)
