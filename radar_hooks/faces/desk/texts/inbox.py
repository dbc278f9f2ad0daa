"""The words of the desk's page Inbox."""

from radar_hooks.core.texts import Counted, Text

WAITING = Counted(
    Text("One note is waiting for a folder.", "Eine Notiz wartet auf ihren Ordner."),
    Text(
        "{count} notes are waiting for a folder.",
        "{count} Notizen warten auf ihren Ordner.",
    ),
)
VIEWS = Text("Views", "Ansichten")
ONE_BY_ONE = Text("One by one", "Einzeln")
MANY_AT_ONCE = Text("Many at once", "Viele auf einmal")
PROPOSED = Text("Proposed", "Vorgeschlagen")
PROPOSED_BY = Text("Folder proposed by {name}", "Ordner von {name} vorgeschlagen")
FILED_LATELY = Text("Filed lately", "Zuletzt abgelegt")
NOTES_FILED = Counted(Text("One note", "Eine Notiz"), Text("{count} notes", "{count} Notizen"))
EMPTY = Text("The inbox is empty", "Der Eingang ist leer")
EMPTY_TEXT = Text(
    "What your agents write down arrives here. To bring in what they remember already, "
    "run `radar-hooks import`.",
    "Was deine Agenten aufschreiben, landet hier. Was sie sich schon gemerkt haben, "
    "holst du mit `radar-hooks import`.",
)
UNREADABLE = Text(
    "{path} is not listed, since it cannot be read: {why}",
    "{path} fehlt hier, weil es sich nicht lesen lässt: {why}",
)

IN_THE_INBOX = Text("Notes in the inbox", "Notizen im Eingang")
BY = Text("By {name}", "Von {name}")
NO_AUTHOR = Text("No author recorded", "Verfasser nicht vermerkt")
PREVIOUS = Text("Previous", "Vorige")
SKIP = Text("Next", "Nächste")
FILE_IN = Text("File in", "Ablegen in")
LIKE = Text("Like", "Ähnlich wie")
TOP = Text("Top of the vault", "Oberste Ebene")
NO_SUGGESTION = Text(
    "No similar note is filed yet, so there is no suggestion.",
    "Es ist noch keine ähnliche Notiz abgelegt, darum gibt es keinen Vorschlag.",
)
OTHER_FOLDER = Text("Another or a new folder", "Anderer oder neuer Ordner")
RENAME_HINT = Text("End with name.md to rename it.", "Mit name.md am Ende benennst du sie um.")
FILE = Text("File", "Ablegen")
CLOSE_NOTES = Counted(
    Text("One note may say the same", "Eine Notiz sagt vielleicht dasselbe"),
    Text("{count} notes may say the same", "{count} Notizen sagen vielleicht dasselbe"),
)
NO_CLOSE_NOTE = Text("No near-duplicate was found.", "Kein Beinahe-Duplikat gefunden.")
DIFFERS = Text("Differs in numbers or negation", "Zahlen oder Verneinung weichen ab")

CHOOSE = Text("Choose", "Auswählen")
CHOOSE_ALL = Text("Choose all on this page", "Alle auf dieser Seite auswählen")
FOLDER_OF = Text("Folder for {title}", "Ordner für {title}")
NO_FOLDER_YET = Text("No suggestion", "Kein Vorschlag")
ONE_FOLDER = Text("One folder for all", "Ein Ordner für alle")
EACH_ITS_OWN = Text("Empty: each to its own", "Leer: jede in ihren eigenen")
FILE_CHOSEN = Text("File the chosen notes", "Auswahl ablegen")

NONE_CHOSEN = Text("Choose at least one note.", "Wähle mindestens eine Notiz aus.")
NO_FOLDER = Text("Type a folder first.", "Gib zuerst einen Ordner an.")
THERE_ALREADY = Text(
    "Nothing was moved, since that is its present folder.",
    "Es wurde nichts verschoben, denn das ist schon der jetzige Ordner.",
)
LEFT = Counted(
    Text(
        "One note has no folder, and stays in the inbox.",
        "Eine Notiz hat keinen Ordner und bleibt im Eingang.",
    ),
    Text(
        "{count} notes have no folder, and stay in the inbox.",
        "{count} Notizen haben keinen Ordner und bleiben im Eingang.",
    ),
)
FILED_ONE = Text("Filed as {path}.", "Abgelegt als {path}.")
FILED_TOGETHER = Text("Filed {count} notes in {folder}/.", "{count} Notizen in {folder}/ abgelegt.")
FILED_APART = Text(
    "Filed {count} notes in {folders} folders.", "{count} Notizen in {folders} Ordnern abgelegt."
)
LINKS_UPDATED = Counted(
    Text("One link was updated.", "Ein Link wurde angepasst."),
    Text("{count} links were updated.", "{count} Links wurden angepasst."),
)
PUT_BACK = Counted(
    Text("The note is back in the inbox.", "Die Notiz ist wieder im Eingang."),
    Text("{count} notes are back in the inbox.", "{count} Notizen sind wieder im Eingang."),
)
