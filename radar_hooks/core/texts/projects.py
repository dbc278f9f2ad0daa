"""The labels of a resume point, in the briefing and on a project's report page."""

from radar_hooks.core.texts import Text

CHECKPOINT = Text("Checkpoint", "Checkpoint")
NEXT_STEP = Text("Next step", "Nächster Schritt")
PAGE_STEP = Text("Next step on the page", "Nächster Schritt laut Seite")
LAST_ACTIVITY = Text("Last activity", "Letzte Aktivität")
TASK = Text("Task", "Aufgabe")
BLOCKER = Text("Blocker", "Blockade")
DECISION = Text("Decision", "Entscheidung")
OPEN_QUESTION = Text("Open question", "Offene Frage")
WORKSTREAM = Text("Workstream", "Arbeitsstrang")
WORK = Text("Unshared work", "Nicht geteilte Arbeit")
CHAT = Text("Last chat", "Letzter Chat")
CONFLICT = Text("Conflict", "Widerspruch")

SEE_ROW = Text("see {label}", "siehe {label}")
SEE_PAGE = Text("See [{page}]({page}).", "Siehe [{page}]({page}).")
NOT_READ = Text("Not read: {what}", "Nicht gelesen: {what}")
BRIEFING_HEADING = Text(
    "Where {name} stands (only `confirmed` is fact; `resume`, `checkpoint`).",
    "Stand von {name} (nur `confirmed` ist Tatsache; `resume`, `checkpoint`).",
)
