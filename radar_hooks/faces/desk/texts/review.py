"""The words of the desk's page Review."""

from radar_hooks.core.texts import Counted, Text

TITLE = Text("Review", "Prüfen")
LEAD = Counted(
    Text("One decision is waiting for you.", "Eine Entscheidung wartet auf dich."),
    Text(
        "{count} decisions are waiting for you, the most pressing first.",
        "{count} Entscheidungen warten auf dich, die dringendste zuerst.",
    ),
)
EMPTY = Text("Nothing to decide", "Nichts zu entscheiden")
EMPTY_TEXT = Text(
    "When two notes contradict each other, an agent proposes to replace one, or a cited source "
    "changes, you will find it here.",
    "Wenn sich zwei Notizen widersprechen, ein Agent eine ablösen möchte oder sich eine zitierte "
    "Quelle ändert, findest du es hier.",
)
GONE = Text("That item is no longer waiting.", "Dieser Eintrag wartet nicht mehr.")
POSITION = Text("{number} of {total}", "{number} von {total}")
PREVIOUS = Text("Previous", "Zurück")
SKIP = Text("Skip", "Überspringen")

SUBJECTS = {
    "conflict": Text("Contradiction", "Widerspruch"),
    "supersede": Text("Proposal", "Vorschlag"),
    "rule": Text("Standing rule", "Feste Regel"),
    "stale": Text("Stale source", "Quelle geändert"),
    "expired": Text("Expired", "Abgelaufen"),
    "dated": Text("Due for a check", "Prüfung fällig"),
    "damaged": Text("Damaged record", "Beschädigter Eintrag"),
}
_STILL_HOLDS = Text("Does this note still hold?", "Gilt diese Notiz noch?")
QUESTIONS = {
    "conflict": Text("Which note is right?", "Welche Notiz stimmt?"),
    "supersede": Text("Should note 2 replace note 1?", "Soll Notiz 2 die Notiz 1 ablösen?"),
    "rule": Text("Should agents always follow this?", "Sollen Agenten das immer befolgen?"),
    "stale": _STILL_HOLDS,
    "expired": _STILL_HOLDS,
    "dated": _STILL_HOLDS,
    "damaged": Text("Drop this record?", "Diesen Eintrag verwerfen?"),
}
RAISED = Text("Raised by {who}", "Gemeldet von {who}")
WRITTEN = Text("Written by {who}", "Geschrieben von {who}")
CHANGED = Text("Last changed by {who}", "Zuletzt geändert von {who}")
ON_MACHINE = Text("{who} on {machine}", "{who} auf {machine}")
SAVED = Text("No author recorded, last saved", "Ohne Autorenangabe, zuletzt gespeichert")
AS_OF = Text("As of {day}", "Stand {day}")
NEWER = Text("Newer", "Neuer")
BETTER_SOURCED = Text("Better sourced", "Besser belegt")
CONFIRMED = Text("Confirmed by a person", "Von einer Person bestätigt")
SAME_LINES = Counted(
    Text("1 line that is the same in both", "1 Zeile, die in beiden gleich ist"),
    Text("{count} lines that are the same in both", "{count} Zeilen, die in beiden gleich sind"),
)
CUT = Text("The rest is too long to show here.", "Der Rest ist zu lang für diese Ansicht.")
SHOW_ALL = Text("Show all of the text", "Ganzen Text zeigen")
READ_FIRST = Text(
    "Part of the text is not shown. You can confirm it once all of it is.",
    "Ein Teil des Textes fehlt hier. Bestätigen kannst du ihn, sobald er ganz zu sehen ist.",
)
LEGEND = Text(
    "Marked words differ. A line with a bar has no counterpart in the other text.",
    "Markierte Wörter weichen ab. Eine Zeile mit Balken hat im anderen Text kein Gegenstück.",
)

SOURCE_CHANGED = Text("The source has changed", "Die Quelle hat sich geändert")
SOURCE_GONE = Text("The source is gone", "Die Quelle gibt es nicht mehr")
SOURCE_LOST_SECTION = Text(
    "The cited section is gone", "Den zitierten Abschnitt gibt es nicht mehr"
)
SOURCE_SUPERSEDED = Text("The source was superseded", "Die Quelle wurde abgelöst")
SOURCE_CORRECTED = Text("The source was corrected", "Die Quelle wurde korrigiert")
THROUGH = Text(
    "The note cites {name}, which rests on this.",
    "Die Notiz zitiert {name}, und das beruht hierauf.",
)
RESTS = Text("What rests on it", "Was darauf beruht")
AS_CITED = Text("When it was cited", "Beim Zitieren")
NOW = Text("Now", "Jetzt")
NOT_KEPT = Text(
    "No copy of the cited text was kept.", "Vom zitierten Text ist keine Kopie erhalten."
)

REASON = Text("Reason (optional)", "Begründung (optional)")
REASON_HINT = Text("Type, press Esc, then decide", "Tippen, Esc drücken, dann entscheiden")
KEEP = Text("Note {number} is right", "Notiz {number} stimmt")
IF_RIGHT = Text("If note {number} is right:", "Wenn Notiz {number} stimmt:")
RETIRE_ALL = Text("All of note {number} is retired.", "Die ganze Notiz {number} wird abgelöst.")
CORRECT_SECTION = Text(
    "Only “{section}” in note {number} is corrected.",
    "Nur „{section}“ in Notiz {number} wird korrigiert.",
)
REPLACING = Text("Replacing retires all of note 1.", "Abgelöst wird die ganze Notiz 1.")
NO_LONGER = Text("It no longer holds", "Gilt nicht mehr")
BOTH = Text("Both hold", "Beide gelten")
MENDED = Text("Already mended", "Schon behoben")
REPLACE = Text("Replace it", "Ablösen")
KEEP_BOTH = Text("Keep both", "Beide behalten")
STILL_HOLDS = Text("It still holds", "Gilt noch")
MAKE_RULE = Text("Confirm the rule", "Regel bestätigen")
NOT_A_RULE = Text("It is no rule", "Keine Regel")
CORRECT = Text("Open it to correct it", "Zum Korrigieren öffnen")
DROP = Text("Drop it", "Verwerfen")
CHOOSE = Text("Choose one of the answers.", "Wähle eine der Antworten.")

SUPERSEDED = Text("{second} supersedes {first}.", "{second} löst {first} ab.")
NOT_SUPERSEDED = Text("{second} does not replace {first}.", "{second} löst {first} nicht ab.")
NO_CONFLICT = Text("{first} and {second} both hold.", "{first} und {second} gelten beide.")
SETTLED = Text(
    "The contradiction between {first} and {second} is mended.",
    "Der Widerspruch zwischen {first} und {second} ist behoben.",
)
HOLDS = Text("{first} still holds.", "{first} gilt noch.")
HOLDS_NO_LONGER = Text("{first} no longer holds.", "{first} gilt nicht mehr.")
SECTION_CORRECTED = Text(
    "{second} corrects the section “{section}” of {first}.",
    "{second} korrigiert den Abschnitt „{section}“ in {first}.",
)
IS_RULE = Text("{first} is now a standing rule.", "{first} ist jetzt eine feste Regel.")
NO_RULE = Text("{first} stays an ordinary note.", "{first} bleibt eine gewöhnliche Notiz.")
DROPPED = Text("The damaged record was dropped.", "Der beschädigte Eintrag wurde verworfen.")
UNDONE = Text(
    "The decision was undone, and the item is open again.",
    "Die Entscheidung ist zurückgenommen, und der Eintrag ist wieder offen.",
)
WAITING = Text("Waiting", "Offen")
DECIDED = Text("Recently decided", "Zuletzt entschieden")

NOT_SHOWN = Text(
    "Its present text cannot be shown here. Read the file itself before you decide.",
    "Der jetzige Text lässt sich hier nicht zeigen. Lies die Datei selbst, bevor du entscheidest.",
)
CONFIRM_ELSEWHERE = Text(
    "You cannot confirm a source here that is not shown. Read it yourself, then run:",
    "Eine Quelle, die nicht zu sehen ist, kannst du hier nicht bestätigen. Lies sie selbst und "
    "führe dann aus:",
)
CHECK_FIRST = Text("Check this note first:", "Prüfe zuerst diese Notiz:")
REPLACE_OR_DROP = Text("Replace or drop {name}", "{name} ersetzen oder entfernen")
NEW_SOURCE = Text("New source", "Neue Quelle")
SUGGESTED = Text("The source seems to have gone here.", "Die Quelle steht jetzt offenbar hier.")
SOURCE_FORMS = Text(
    "A note, note.md#Heading, file.py:10-20, a commit or a web address",
    "Eine Notiz, notiz.md#Überschrift, datei.py:10-20, ein Commit oder eine Webadresse",
)
REPLACE_SOURCE = Text("Replace the source", "Quelle ersetzen")
DROP_SOURCE = Text("Drop the source", "Quelle entfernen")
NAME_A_SOURCE = Text("Name the new source.", "Gib die neue Quelle an.")
SOURCE_DROPPED = Text("The source was dropped.", "Die Quelle wurde entfernt.")
SOURCE_REPLACED = Text("The source was replaced.", "Die Quelle wurde ersetzt.")
SOURCE_DIFFERS = Text(
    "The source was replaced. Its text differs, so check whether the note still holds.",
    "Die Quelle wurde ersetzt. Ihr Text weicht ab, also prüfe, ob die Notiz noch gilt.",
)
SOURCE_BACK = Text("The note has its old source again.", "Die Notiz hat ihre alte Quelle wieder.")
