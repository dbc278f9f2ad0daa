"""The desk's page Projects. The labels of a resume point are in `projects.py`."""

from radar_hooks.core.texts import Text

TITLE = Text("Projects", "Projekte")
LEAD = Text(
    "Where each project stands. Only what is marked confirmed is a fact.",
    "Wo jedes Projekt steht. Nur was als bestätigt markiert ist, ist eine Tatsache.",
)
EMPTY = Text("No project is known yet", "Noch ist kein Projekt bekannt")
EMPTY_HELP = Text(
    "Run this in a project's folder, and its commits, checkpoints and cards appear here.",
    "Führ das im Ordner eines Projekts aus, dann erscheinen hier seine Commits, Checkpoints "
    "und Karten.",
)
NOTHING = Text("Nothing is recorded yet.", "Noch ist nichts festgehalten.")
BACK = Text("All projects", "Alle Projekte")
GONE = Text("There is no such project", "Dieses Projekt gibt es nicht")
WHERE = Text("Where was I?", "Wo war ich?")
UNREAD = Text(
    "Some sources could not be read, so this may be incomplete",
    "Einige Quellen waren nicht lesbar, darum fehlt hier vielleicht etwas",
)
INCOMPLETE = Text("not fully read", "nicht ganz gelesen")
HAS_CONFLICT = Text("sources disagree", "Quellen widersprechen sich")
UNSHARED_ON = Text("unshared work on {machine}", "nicht geteilte Arbeit auf {machine}")

MACHINES = Text("On each machine", "Auf jedem Rechner")
THIS_MACHINE = Text("this machine, read just now", "dieser Rechner, eben gelesen")
AS_PUBLISHED = Text("as it last published", "Stand seiner letzten Meldung")
LATEST_COMMIT = Text("Latest commit", "Letzter Commit")
COMMITS_DIFFER = Text(
    "The machines last saw different commits.",
    "Die Rechner haben zuletzt verschiedene Commits gesehen.",
)
OTHERS = Text("Everything else that is known ({count})", "Was sonst bekannt ist ({count})")
AT_MOST = Text(
    "Beside the main ones, only the newest {count} statements are listed.",
    "Neben den wichtigsten sind nur die neuesten {count} Aussagen aufgeführt.",
)

STATUSES = {
    "confirmed": Text("confirmed", "bestätigt"),
    "inferred": Text("inferred", "vermutet"),
    "unverified": Text("unverified", "ungeprüft"),
    "stale": Text("stale", "veraltet"),
    "conflicted": Text("conflicted", "widersprüchlich"),
}
MEANINGS = {
    "confirmed": Text(
        "It comes from git, a job or a person.", "Das stammt von git, einem Job oder einer Person."
    ),
    "inferred": Text(
        "An agent or a session said so, and nobody has checked it.",
        "Das stammt von einem Agenten oder aus einer Sitzung, und niemand hat es geprüft.",
    ),
    "unverified": Text("Nobody has signed it.", "Wer das geschrieben hat, ist unbekannt."),
    "stale": Text("It may no longer hold.", "Das gilt vielleicht nicht mehr."),
    "conflicted": Text("Another source disagrees.", "Eine andere Quelle widerspricht."),
}
LEGEND = Text("What the marks mean", "Was die Markierungen bedeuten")
STATES = {
    "open": Text("open", "offen"),
    "running": Text("in progress", "in Arbeit"),
    "done": Text("done", "erledigt"),
    "cancelled": Text("cancelled", "abgebrochen"),
    "failed": Text("failed", "fehlgeschlagen"),
    "cleared": Text("cleared", "behoben"),
    "proposed": Text("proposed", "vorgeschlagen"),
    "rejected": Text("rejected", "abgelehnt"),
}
SOURCES = {
    "git": Text("git", "git"),
    "vault": Text("Note", "Notiz"),
    "board": Text("Card", "Karte"),
    "work_order": Text("Work order", "Auftrag"),
    "person": Text("Person", "Person"),
    "agent": Text("Agent", "Agent"),
    "chat": Text("Chat", "Chat"),
    "hook": Text("Session", "Sitzung"),
}
AUTOMATIC = Text("Automatic checkpoint", "Automatischer Checkpoint")
STATEMENT = Text("Statement", "Aussage")
PROPOSAL = Text("Proposal", "Vorschlag")
FILE_CHANGED = Text("file changed", "Datei geändert:")
UNDATED = Text("no date", "ohne Datum")

CONFIRM = Text("Confirm", "Bestätigen")
CONFIRM_HELP = Text(
    "Agents take what you confirm as a fact, until you take it back or it is corrected.",
    "Was du bestätigst, gilt Agenten als Tatsache, bis du es zurücknimmst oder es korrigiert wird.",
)
CONFIRMED = Text("Confirmed “{text}”.", "„{text}“ ist bestätigt.")
TAKE_BACK = Text("Take back", "Zurücknehmen")
TAKEN_BACK = Text(
    "Took back the confirmation of “{text}”.", "Die Bestätigung von „{text}“ ist zurückgenommen."
)
UNPUBLISHED = Text(
    "Only this machine knows this project so far. Run `radar-hooks project add .` and "
    "`radar-hooks sync` in its folder. Then the others see it too, "
    "and you can confirm its statements.",
    "Bisher kennt nur dieser Rechner das Projekt. Führ in seinem Ordner "
    "`radar-hooks project add .` und `radar-hooks sync` aus. Dann sehen es auch die anderen, "
    "und du kannst seine Aussagen bestätigen.",
)
