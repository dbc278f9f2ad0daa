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

# Remarks on a statement
BY_PERSON = Text("a person confirmed this", "von einer Person bestätigt")
COMMIT_KNOWN = Text(
    "git knows the commit {commit}; the text is its author's own and was not checked",
    "git kennt den Commit {commit}; der Text stammt vom Autor und wurde nicht geprüft",
)
ORDER_FAILED = Text(
    'says done, but the work order {order} "{text}" failed',
    "gilt als erledigt, aber der Auftrag {order} „{text}“ ist gescheitert",
)
CALLED_DONE = Text(
    'failed, but {place} says "{text}" is done',
    "gescheitert, aber laut {place} ist „{text}“ erledigt",
)
SUCCEEDED_LATER = Text(
    "failed, but {order} succeeded later", "gescheitert, aber {order} gelang später"
)
SAME_COMMIT = Text(
    "the same commit is on {machines} too", "derselbe Commit liegt auch auf {machines}"
)
NO_ACTIVITY = Text(
    "was in progress; no activity since {when}", "war in Arbeit; keine Aktivität seit {when}"
)
CONFLICTS_WITH = Text("conflicts with {paths}", "widerspricht {paths}")
CHECK_NOTE = Text("check its note first", "prüfe zuerst die Notiz")
