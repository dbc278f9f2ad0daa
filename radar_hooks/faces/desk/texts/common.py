"""The words around every page of the desk."""

from radar_hooks.core.texts import Counted, Text

TODAY = Text("Today", "Heute")
REVIEW = Text("Review", "Prüfen")
INBOX = Text("Inbox", "Eingang")
BOARD = Text("Board", "Board")
NOTES = Text("Notes", "Notizen")
PROJECTS = Text("Projects", "Projekte")
RECALL = Text("Recall", "Abruf")
PAGES = Text("Pages", "Seiten")
VAULTS = Text("Vault", "Vault")
FIRST_VAULT = Text("Your own", "Dein eigener")
READ_ONLY = Text("Read-only on this machine", "Auf diesem Rechner nur lesbar")
SKIP = Text("Skip to the content", "Zum Inhalt springen")
OTHER_LANGUAGE = Text("Deutsch", "English")

KEYS = Text("Keys", "Tasten")
KEYS_MOVE = Text("Next and previous entry", "Nächster und voriger Eintrag")
KEYS_LEAVE = Text("Leave a field", "Feld verlassen")
KEYS_SEND = Text("Send from a long text field", "Aus einem langen Textfeld absenden")
KEYS_GO = Text("Go to a page", "Zu einer Seite gehen")
KEYS_ON = Text("Use single-key shortcuts", "Kürzel mit einer Taste verwenden")
CLOSE = Text("Close", "Schließen")

PREVIOUS = Text("Previous", "Zurück")
NEXT = Text("Next", "Weiter")
PAGE_OF = Text("Page {page} of {pages}", "Seite {page} von {pages}")

UNDO = Text("Undo", "Rückgängig")
UNDO_GONE = Text(
    "This can no longer be undone from here.", "Das lässt sich hier nicht mehr rückgängig machen."
)
CHANGED = Text(
    "Nothing was done, because this has changed since it was shown. Here is how it stands now.",
    "Es wurde nichts getan, denn das hat sich seit dem Anzeigen geändert. So sieht es jetzt aus.",
)
REFUSED = Text("That was refused.", "Das wurde abgelehnt.")
NOT_CONFIRMED = Text("That did not go through.", "Das hat nicht geklappt.")
WAS_AWAY = Text(
    "That did not go through, since the files were out of reach at that moment.",
    "Das hat nicht geklappt, denn in dem Moment fehlte der Zugriff auf die Dateien.",
)
YOU_TYPED = Text("What you typed", "Deine Eingabe")
UNSENT = Text("You typed this, and it is not saved yet", "Diese Eingabe ist noch nicht gespeichert")
TO_ITS_PAGE = Text("Go to its page", "Zu ihrer Seite")
DISCARD = Text("Discard", "Verwerfen")

NOT_REFRESHED = Text(
    "This page may lack the latest changes, since the index could not be refreshed.",
    "Dieser Seite fehlen vielleicht die neuesten Änderungen: Der Index ließ sich nicht erneuern.",
)
UNREACHABLE = Text("The vault cannot be reached", "Der Vault ist nicht erreichbar")
CANNOT_SHOW = Text("This cannot be shown", "Das lässt sich nicht anzeigen")
NOT_FOUND = Text("There is no such page", "Diese Seite gibt es nicht")
BUG = Text("radar-hooks has a bug", "radar-hooks hat einen Fehler")
TRY_AGAIN = Text("Try again", "Noch einmal versuchen")
TO_TODAY = Text("Go to Today", "Zu „Heute“")
CLOSED = Text(
    "The desk does not answer. Start it again with radar-hooks desk.",
    "Der Schreibtisch antwortet nicht. Starte ihn mit radar-hooks desk neu.",
)

JUST_NOW = Text("just now", "gerade eben")
MINUTES_AGO = Counted(
    Text("a minute ago", "vor einer Minute"), Text("{count} minutes ago", "vor {count} Minuten")
)
HOURS_AGO = Counted(
    Text("an hour ago", "vor einer Stunde"), Text("{count} hours ago", "vor {count} Stunden")
)
DAYS_AGO = Counted(
    Text("a day ago", "vor einem Tag"), Text("{count} days ago", "vor {count} Tagen")
)
