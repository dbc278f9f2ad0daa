"""The words of the desk's pages for finding and reading notes."""

from radar_hooks.core.texts import Counted, Text

SEARCH_LABEL = Text("Search the vault", "Im Vault suchen")
SEARCH_HINT = Text('Words or a "phrase"', 'Wörter oder "Zitat"')
SEARCH = Text("Search", "Suchen")
RECENT = Text("Recently changed", "Zuletzt geändert")
NOTES = Counted(Text("1 note", "1 Notiz"), Text("{count} notes", "{count} Notizen"))
HITS = Counted(
    Text("One hit", "Ein Treffer"), Text("The {count} best hits", "Die {count} besten Treffer")
)
MORE = Text("Show more", "Mehr zeigen")
TYPO = Text(
    "No note has “{typed}”, so this also looks for “{meant}”.",
    "„{typed}“ steht in keiner Notiz, daher wird auch nach „{meant}“ gesucht.",
)
NOT_SEARCHED = Counted(
    Text("One file could not be searched", "Eine Datei ließ sich nicht durchsuchen"),
    Text("{count} files could not be searched", "{count} Dateien ließen sich nicht durchsuchen"),
)
NO_HITS = Text("No note matches", "Keine Notiz passt")
NO_HITS_HINT = Text(
    "Try fewer words, or one that the note itself would use.",
    "Versuch es mit weniger Wörtern oder mit einem, das in der Notiz selbst stehen würde.",
)
NO_NOTES = Text("There are no notes yet", "Es gibt noch keine Notizen")
NO_NOTES_HINT = Text(
    "Ask an agent to remember something, or save a Markdown file in the vault.",
    "Bitte einen Agenten, sich etwas zu merken, oder speichere eine Markdown-Datei im Vault.",
)

FLAGS = {
    "superseded": Text("Superseded", "Abgelöst"),
    "proposed": Text("Successor proposed", "Ablösung vorgeschlagen"),
    "corrected": Text("Corrected", "Korrigiert"),
    "conflicted": Text("Contradicted", "Widerspruch"),
    "stale": Text("Stale source", "Quelle geändert"),
    "expired": Text("Expired", "Abgelaufen"),
    "dated": Text("May be out of date", "Womöglich veraltet"),
    "muted": Text("Muted", "Stumm"),
}
FLAG_NOTICES = {
    "superseded": Text("This note was superseded by", "Diese Notiz wurde abgelöst durch"),
    "proposed": Text("Proposed to replace this note:", "Als Ersatz vorgeschlagen:"),
    "conflicted": Text("This note contradicts", "Diese Notiz widerspricht"),
    "stale": Text(
        "A source has changed since it was cited:", "Eine Quelle hat sich seit dem Zitat geändert:"
    ),
    "dated": Text("Check this before use. It is as of", "Vor Gebrauch prüfen. Der Stand ist vom"),
}
UNMERGED = Text(
    "This note has merge marks. Resolve them in your editor.",
    "Diese Notiz enthält Merge-Markierungen. Löse sie in deinem Editor auf.",
)
DECIDE = Text("Decide in Review", "Unter „Prüfen“ entscheiden")
NO_HEADING = Text(
    "The link points at “{heading}”, which this note does not have.",
    "Der Link zeigt auf „{heading}“, doch das gibt es in dieser Notiz nicht.",
)
GONE = Text("This note is gone or cannot be read", "Diese Notiz fehlt oder ist nicht lesbar")
GONE_HINT = Text(
    "The vault has kept earlier versions. Open one to restore it.",
    "Der Vault hat frühere Versionen aufbewahrt. Öffne eine, um sie wiederherzustellen.",
)
NO_TEXT = Text("This note has no text.", "Diese Notiz hat keinen Text.")
OBSIDIAN = Text("Open in Obsidian", "In Obsidian öffnen")
MUTE = Text("Mute", "Stummschalten")
UNMUTE = Text("Unmute", "Wieder zulassen")

WRITTEN_BY = Text("Who wrote it", "Wer sie geschrieben hat")
DID = {
    "generated": Text("Written by", "Geschrieben von"),
    "revised": Text("Rewritten by", "Überarbeitet von"),
    "verified": Text("Confirmed by", "Bestätigt von"),
    "appended": Text("Added to by", "Ergänzt von"),
}
UNSIGNED = Text("The note does not say.", "Das steht nicht in der Notiz.")
CHANGED = Text("changed {ago}", "{ago} geändert")
BROKEN_HEADER = Text(
    "The header of this note needs mending in an editor.",
    "Der Kopf dieser Notiz muss in einem Editor repariert werden.",
)
SOURCES = Text("Sources", "Quellen")
HISTORY = Text("History", "Verlauf")
NO_HISTORY = Text(
    "A version is kept whenever radar-hooks rewrites the note.",
    "Eine Version wird aufbewahrt, sobald radar-hooks die Notiz umschreibt.",
)
NOW = Text("As it is now", "Jetziger Stand")
VERSION = Text("Replaced {ago}", "Ersetzt {ago}")
RESCUED = Text("Rescued", "Gerettet")
RESCUED_HINT = Text(
    "Two writers clashed, and this text is nowhere else. `radar-hooks versions` ends the alarm.",
    "Zwei Schreibvorgänge sind kollidiert, und dieser Text steht nirgends sonst. "
    "`radar-hooks versions` beendet den Alarm.",
)

TRIGGERS = Text("When agents get this note", "Wann Agenten diese Notiz bekommen")
DECLARED = Text("Triggers", "Auslöser")
GUESSED = Text("Triggers, guessed from the text", "Auslöser, aus dem Text erraten")
TRIGGERS_HINT = Text(
    "One command or path to a line. The word always makes the note a standing rule.",
    "Ein Befehl oder Pfad je Zeile. Das Wort always macht die Notiz zur festen Regel.",
)
SAVE_TRIGGERS = Text("Save the triggers", "Auslöser speichern")
NO_TRIGGERS = Text("Turn them off", "Abschalten")
TRIGGERS_SET = Text("Changed the triggers of {path}.", "Die Auslöser von {path} sind geändert.")

CORRECT = Text("Correct this note", "Notiz korrigieren")
CORRECT_HINT = Text(
    "The text stays. A signed notice goes above it, and agents see it with every hit.",
    "Der Text bleibt. Darüber kommt ein signierter Hinweis, den Agenten bei jedem Treffer sehen.",
)
REASON = Text("What is wrong, and what is right?", "Was ist falsch, und was stimmt?")
APPLIES_TO = Text("Applies to", "Gilt für")
WHOLE_NOTE = Text("The whole note", "Die ganze Notiz")
MEASURED = Text("How you checked (optional)", "Wie du es geprüft hast (optional)")
SEE = Text("The note that is right (optional)", "Die Notiz, die stimmt (optional)")
ADD_CORRECTION = Text("Add the correction", "Korrektur eintragen")
CORRECTED = Text("Corrected {path}.", "{path} ist korrigiert.")
ALSO_NAMED = Text(
    "Check {path} too: it also names {place}.",
    "Auch {path} nennt {place} und könnte veraltet sein.",
)

WOULD_CHANGE = Text("What restoring would change", "Was das Wiederherstellen ändern würde")
REMOVED = Text("goes", "entfällt")
ADDED = Text("comes back", "kommt zurück")
IS_PRESENT = Text("The note is this version now.", "Die Notiz entspricht jetzt dieser Version.")
NOTHING_VISIBLE = Text(
    "The two differ only in what is not shown, such as line ends or a masked secret.",
    "Beide unterscheiden sich nur in Unsichtbarem, etwa Zeilenenden oder einem Geheimnis.",
)
DIFFERENCE_CUT = Text(
    "The difference is too long to show whole.",
    "Der Unterschied ist zu lang, um ihn ganz zu zeigen.",
)
RESTORE = Text("Restore this version", "Diese Version wiederherstellen")
BACK = Text("Back to the note", "Zurück zur Notiz")
RESTORED = Text(
    "Restored the earlier version of {path}.", "Die frühere Version von {path} ist wieder da."
)
UNDONE = Text("{path} is as it was before.", "{path} ist wieder wie zuvor.")
