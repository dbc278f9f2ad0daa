"""What we answer when a prompt asks us to remember something, or where the work stands."""

from radar_hooks.core.texts import Text

REMEMBER = Text(
    "To remember this on every machine, write it there and not into your own memory:",
    "Damit jeder Rechner es weiß, halte es dort fest statt im eigenen Gedächtnis:",
)
LESSON = Text(
    "If this prompt holds a correction, rule or decision that outlasts the task, write it there:",
    "Enthält dieser Prompt eine Korrektur, Regel oder Entscheidung, die über die Aufgabe hinaus "
    "gilt, halte sie dort fest:",
)
HOW_TO_NOTE = Text(
    "a short note with the reason, by the radar MCP tool `add`, of the kind dated (can go out of "
    "date) or durable (a principle). If it belongs to a command or file, name that in `when`.",
    "eine kurze Notiz mit dem Grund, mit dem radar-MCP-Tool `add` und kind dated (kann veralten) "
    "oder durable (ein Grundsatz). Gehört sie zu einem Befehl oder einer Datei, nenne das in "
    "`when`.",
)
ALREADY_NOTED = Text(
    "The first note below seems to say this already. If so, write no second one, but give it a "
    "trigger, so that it comes in time: `radar-hooks set NOTE when '[\"COMMAND OR PATH\"]'`, "
    "keeping those that it has. If it says something else, use `correct` or `add`.",
    "Die erste Notiz unten scheint das schon zu sagen. Dann schreibe keine zweite, sondern gib ihr "
    "einen Auslöser, damit sie rechtzeitig kommt: "
    "`radar-hooks set NOTIZ when '[\"BEFEHL ODER PFAD\"]'`, samt den bisherigen. "
    "Sagt sie etwas anderes, nimm `correct` oder `add`.",
)
ALREADY_TRIGGERED = Text(
    "The first note below seems to say this already. If so, follow it and write no second one. "
    "It has a trigger: add to its `when` only if that misses this case. "
    "If it says something else, use `correct` or `add`.",
    "Die erste Notiz unten scheint das schon zu sagen. Dann befolge sie und schreibe keine zweite. "
    "Sie hat einen Auslöser: Ergänze ihr `when` nur, wenn es diesen Fall verfehlt. "
    "Sagt sie etwas anderes, nimm `correct` oder `add`.",
)
NO_POINT = Text(
    "No resume point is recorded for this folder. The tool `resume` shows those of all projects.",
    "Für diesen Ordner ist kein Stand festgehalten. Das Tool `resume` zeigt den aller Projekte.",
)
LATEST = Text(
    "This folder is no project. These were worked on last, and the tool `resume` shows all.",
    "Dieser Ordner ist kein Projekt. An diesen wurde zuletzt gearbeitet, `resume` zeigt alle.",
)
NOT_READ = Text(
    "Where this project stands could not be read in time ({why}). The tool `resume` can tell.",
    "Der Stand dieses Projekts war nicht rechtzeitig lesbar ({why}). `resume` zeigt ihn.",
)
