"""The words of the desk's page Today."""

from radar_hooks.core.texts import Counted, Text

NOTES_IN = Counted(
    Text("One note in {root}", "Eine Notiz in {root}"),
    Text("{count} notes in {root}", "{count} Notizen in {root}"),
)
NEEDS_YOU = Text("Needs you", "Braucht dich")
ALL_CLEAR = Text("Nothing needs you", "Nichts zu tun")
ALL_CLEAR_TEXT = Text(
    "There is no alarm, and no decision is waiting.",
    "Es gibt keinen Alarm, und keine Entscheidung wartet.",
)
NEW_IN_INBOX = Counted(
    Text("File one new note", "Eine neue Notiz ablegen"),
    Text("File {count} new notes", "{count} neue Notizen ablegen"),
)

ALARM = Text("Alarm", "Alarm")
BOARD_PROBLEM = Text("The board has a problem", "Mit dem Board stimmt etwas nicht")
HOOKS_FAILING = Text("Recall keeps failing here", "Der Abruf schlägt hier immer wieder fehl")
HOOKS_FAILING_TEXT = Text(
    "Agents on this machine get no notes. `radar-hooks doctor` says why.",
    "Agenten auf diesem Rechner bekommen keine Notizen. `radar-hooks doctor` nennt den Grund.",
)
JOB_FAILING = Text("The job “{job}” is not running well", "Der Job „{job}“ läuft nicht richtig")
JOB_FIX = Text(
    "`radar-hooks schedule run {job}` tries it now.",
    "`radar-hooks schedule run {job}` startet ihn jetzt.",
)
MACHINE_FAILING = Text("{name} failed its last check", "{name} hat die Prüfung nicht bestanden")
MACHINE_FAILING_TEXT = Text(
    "Failed: {checks}. Run `radar-hooks doctor` there.",
    "Fehlgeschlagen: {checks}. Führe dort `radar-hooks doctor` aus.",
)
OUTBOX = Counted(
    Text("One text has not reached the vault", "Ein Text ist noch nicht im Vault"),
    Text("{count} texts have not reached the vault", "{count} Texte sind noch nicht im Vault"),
)
OUTBOX_TEXT = Text(
    "Safe in this machine's outbox, for {notes}",
    "Sicher im Postausgang dieses Rechners, für {notes}",
)
DELIVER = Text("Deliver now", "Jetzt zustellen")
DELIVERED = Counted(
    Text("Delivered one text.", "Ein Text wurde zugestellt."),
    Text("Delivered {count} texts.", "{count} Texte wurden zugestellt."),
)
STILL_WAITING = Counted(
    Text("One still waits.", "Einer wartet noch."),
    Text("{count} still wait.", "{count} warten noch."),
)
DECISIONS = Counted(
    Text("One decision is waiting", "Eine Entscheidung wartet"),
    Text("{count} decisions are waiting", "{count} Entscheidungen warten"),
)
KINDS = {
    "conflict": Counted(
        Text("1 contradiction", "1 Widerspruch"),
        Text("{count} contradictions", "{count} Widersprüche"),
    ),
    "supersede": Counted(
        Text("1 proposed replacement", "1 vorgeschlagene Ablösung"),
        Text("{count} proposed replacements", "{count} vorgeschlagene Ablösungen"),
    ),
    "rule": Counted(
        Text("1 proposed rule", "1 vorgeschlagene Regel"),
        Text("{count} proposed rules", "{count} vorgeschlagene Regeln"),
    ),
    "due": Counted(
        Text("1 note that may no longer hold", "1 Notiz, die vielleicht nicht mehr gilt"),
        Text(
            "{count} notes that may no longer hold",
            "{count} Notizen, die vielleicht nicht mehr gelten",
        ),
    ),
}
DECIDE = Text("Decide", "Entscheiden")
OLD_INBOX = Counted(
    Text(
        "One inbox note is over two weeks old",
        "Eine Notiz liegt seit über zwei Wochen im Eingang",
    ),
    Text(
        "{count} inbox notes are over two weeks old",
        "{count} Notizen liegen seit über zwei Wochen im Eingang",
    ),
)
FILE = Text("File", "Ablegen")
OLD_CLAIM = Text(
    "Claimed by {machine} {when}, and not finished",
    "Von {machine} {when} übernommen und nicht erledigt",
)
MORE_CARDS = Counted(
    Text("One more on the board", "Eine weitere auf dem Board"),
    Text("{count} more on the board", "{count} weitere auf dem Board"),
)
OPEN_CARD = Text("Open card", "Karte öffnen")
OPEN_BOARD = Text("Open board", "Board öffnen")
FINISHED = Text("Finished in the last week", "In der letzten Woche erledigt")

MACHINES = Text("Machines", "Rechner")
NO_MACHINES = Text(
    "No machine has run `radar-hooks doctor` yet.",
    "Noch kein Rechner hat `radar-hooks doctor` ausgeführt.",
)
WELL = Text("Well on {day}", "Am {day} in Ordnung")
FAILING = Text("Failing on {day}", "Am {day} gestört")
NOT_CHECKED = Text("Never checked by doctor", "Nie mit doctor geprüft")
THIS_MACHINE = Text("On {name}", "Auf {name}")
HOOKS = Text("Recall", "Abruf")
LAST_PROMPT = Text("Last prompt {when}", "Letzter Prompt {when}")
LAST_PROMPT_FAILED = Text("Failed {when}: {outcome}", "Schlug {when} fehl: {outcome}")
NO_PROMPT = Text("No prompt seen yet", "Noch kein Prompt gesehen")
JOB_RAN = Text("Ran {when}", "Lief {when}")
JOB_FAILED = Text("Failed {when}", "Schlug {when} fehl")
JOB_OVERDUE = Text("Overdue", "Überfällig")
JOB_NEVER = Text("Has not run yet", "Noch nie gelaufen")
NO_JOBS = Text(
    "No job is scheduled. `radar-hooks schedule install` sets them up.",
    "Kein Job ist geplant. `radar-hooks schedule install` richtet sie ein.",
)

EMPTY = Text("Your vault is still empty", "Dein Vault ist noch leer")
EMPTY_TEXT = Text(
    "Agents are shown its notes before each prompt. Here is how to get the first ones.",
    "Agenten bekommen seine Notizen vor jedem Prompt zu sehen. So entstehen die ersten.",
)
STEP_IMPORT = Text("Bring in what your agents know", "Übernimm, was deine Agenten schon wissen")
STEP_IMPORT_TEXT = Text(
    "`radar-hooks import` shows what it would take from their memory files.",
    "`radar-hooks import` zeigt, was es aus ihren Gedächtnisdateien übernehmen würde.",
)
STEP_WRITE = Text("Write something down", "Halte etwas fest")
STEP_WRITE_TEXT = Text(
    "Ask an agent to remember something, or save a Markdown note in the vault's folder.",
    "Bitte einen Agenten, sich etwas zu merken, oder speichere eine Markdown-Notiz im Vault.",
)
STEP_TRY = Text("See what an agent would get", "Sieh nach, was ein Agent bekäme")
STEP_TRY_TEXT = Text(
    "Type a prompt on the page Recall.", "Tippe auf der Seite „Abruf“ einen Prompt."
)
