"""The desk's page Board."""

from radar_hooks.core.texts import Text

TITLE = Text("Board", "Board")
LEAD = Text(
    "Work that one machine leaves for another.",
    "Arbeit, die ein Rechner einem anderen hinterlässt.",
)
EMPTY = Text("No cards yet", "Noch keine Karten")
EMPTY_HELP = Text(
    "Leave a card, and agents see it in their next briefing. The board is the file {path}, "
    "which Obsidian's Kanban plugin opens too.",
    "Leg eine Karte an, dann sehen Agenten sie in ihrem nächsten Briefing. Das Board ist die "
    "Datei {path}, die auch das Kanban-Plugin von Obsidian öffnet.",
)
NO_LANES = Text("{path} has no lanes", "{path} hat keine Spalten")
NO_LANES_HELP = Text(
    "The file holds text, but no heading, so nothing in it counts as a card. Put a heading such "
    "as “## Open” above its list. Adding a card keeps the text.",
    "Die Datei enthält Text, aber keine Überschrift, darum zählt nichts darin als Karte. Setz "
    "eine Überschrift wie „## Offen“ über die Liste. Eine neue Karte lässt den Text stehen.",
)
EMPTY_LANE = Text("No cards", "Keine Karten")
UNTITLED = Text("Card without a title", "Karte ohne Titel")
SHOW_ALL = Text("Show all {count}", "Alle {count} zeigen")
LATEST_FIRST = Text("The latest come first.", "Die neuesten stehen oben.")
OVER_LIMIT = Text("over its limit", "über dem Limit")
BACK = Text("Back to the board", "Zurück zum Board")
PROBLEMS = Text("The board needs a look in an editor", "Sieh dir das Board im Editor an")
MERGE_MARKS = Text(
    "Until the merge marks in {path} are resolved, the cards of both sides are shown and none "
    "can be changed.",
    "Bis die Merge-Marken in {path} aufgelöst sind, siehst du die Karten beider Seiten und "
    "kannst keine ändern.",
)
DOUBLE = Text(
    "Another card has the same id. Remove one of them in an editor to change this one.",
    "Eine andere Karte hat dieselbe ID. Entferne eine davon im Editor, um diese zu ändern.",
)

FOR = Text("for {machine}", "für {machine}")
CLAIMED = Text("Claimed by {machine}", "Beansprucht von {machine}")
OLD_CLAIM = Text("Stale claim by {machine}", "Alter Anspruch von {machine}")
OLD_CLAIM_HELP = Text(
    "This claim is older than {hours} hours. If nobody is working on the card, release it.",
    "Dieser Anspruch ist älter als {hours} Stunden. Wenn niemand an der Karte arbeitet, "
    "gib sie frei.",
)
ALSO_CLAIMED = Text("also claimed by {machine}", "auch von {machine} beansprucht")
UNDATED = Text("no date", "ohne Datum")
IS_DONE = Text("done", "erledigt")
FINDING = Text("What is known", "Was bekannt ist")
DONE_WHEN = Text("Done when", "Fertig, wenn")
RESULT = Text("Result", "Ergebnis")
EARLIER_RESULT = Text("Earlier result", "Früheres Ergebnis")
PROGRESS = Text("Progress", "Fortschritt")
HISTORY = Text("History", "Verlauf")
ONLY_TITLE = Text("This card has only its title.", "Diese Karte hat nur ihren Titel.")
STEPS = {
    "added-by": Text("Added", "Angelegt"),
    "taken-from": Text("Claimed, and later taken over", "Beansprucht, später übernommen"),
    "claimed-by": Text("Claimed", "Beansprucht"),
    "done-by": Text("Finished", "Erledigt"),
    "reopened-by": Text("Reopened", "Wieder geöffnet"),
}

NEW = Text("New card", "Neue Karte")
CARD_TITLE = Text("Title", "Titel")
MACHINE = Text("For which machine? (optional)", "Für welchen Rechner? (optional)")
PROJECT = Text("Project (optional)", "Projekt (optional)")
ADD = Text("Add card", "Karte anlegen")
CANCEL = Text("Cancel", "Abbrechen")
FINISH = Text("Finish", "Erledigen")
RESULT_FIELD = Text("What came of it? (optional)", "Was kam dabei heraus? (optional)")
FINISH_CLAIMED = Text(
    "This ends the claim of {machine}.", "Damit endet der Anspruch von {machine}."
)
RELEASE = Text("Release", "Freigeben")
RELEASE_HELP = Text(
    "A release cannot be undone: only {machine} can sign its claim again.",
    "Das Freigeben ist endgültig: Nur {machine} selbst kann die Karte neu beanspruchen.",
)
MOVE_TO = Text("Move to", "Verschieben nach")
NOTE_FIELD = Text("Progress note", "Fortschrittsnotiz")
ADD_NOTE = Text("Add note", "Notiz anfügen")

ADDED = Text("Added “{title}” to {lane}.", "„{title}“ steht jetzt in {lane}.")
MOVED = Text("Moved “{title}” to {lane}.", "„{title}“ nach {lane} verschoben.")
MOVED_BACK = Text("“{title}” is back in {lane}.", "„{title}“ steht wieder in {lane}.")
FINISHED = Text("Finished “{title}”.", "„{title}“ ist erledigt.")
UNDO_DROPS_CLAIM = Text(
    "Undo opens it again, without the claim of {machine}.",
    "Rückgängig öffnet die Karte wieder, ohne den Anspruch von {machine}.",
)
RELEASED = Text(
    "Released “{title}”. It is in {lane} again.",
    "„{title}“ ist freigegeben und steht wieder in {lane}.",
)
NOTED = Text("Added your note to “{title}”.", "Deine Notiz steht jetzt bei „{title}“.")
CLAIMED_MEANWHILE = Text(
    "The card is now claimed by {machine}.", "Die Karte ist jetzt von {machine} beansprucht."
)
MOVED_MEANWHILE = Text("The card is now in {lane}.", "Die Karte steht jetzt in {lane}.")
GONE = Text("This card is not on the board", "Diese Karte steht nicht auf dem Board")
GONE_HELP = Text(
    "Someone may have removed it in an editor. A card that was typed by hand also gets a new "
    "address when its title changes.",
    "Vielleicht hat sie jemand im Editor entfernt. Eine von Hand geschriebene Karte bekommt "
    "außerdem eine neue Adresse, wenn sich ihr Titel ändert.",
)
NO_SUCH_LANE = Text("The board has no such lane", "Diese Spalte gibt es auf dem Board nicht")

OTHER_BOARDS = Text("Other boards", "Andere Boards")
CHOOSE = Text("This vault's Kanban boards", "Die Kanban-Boards dieses Vaults")
CHOOSE_HELP = Text(
    "Agents on all machines share one board, which is now {path}. If you choose another, they "
    "see and change only that one's cards.",
    "Die Agenten aller Rechner teilen sich ein Board, zurzeit {path}. Wählst du ein anderes, "
    "sehen und ändern sie nur noch dessen Karten.",
)
NO_OTHERS = Text("There is no other board.", "Es gibt kein anderes Board.")
USE = Text("Use this board", "Dieses Board verwenden")
CHOSEN = Text("The board is now {path}.", "Das Board ist jetzt {path}.")
LANES = Text("Lanes", "Spalten")
CHANGE_MACHINE = Text("Change machine", "Rechner ändern")
NOW_FOR = Text("“{title}” is now for {machine}.", "„{title}“ ist jetzt für {machine}.")
NOW_FOR_ANY = Text("“{title}” is now for any machine.", "„{title}“ ist jetzt für jeden Rechner.")
WITHDRAWN = Text("Took “{title}” off the board.", "„{title}“ ist wieder vom Board genommen.")
