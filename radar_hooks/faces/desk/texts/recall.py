"""The words of the desk's page Recall."""

from radar_hooks.core.texts import Counted, Text
from radar_hooks.faces.desk.texts import notes

LEAD = Text(
    "See what an agent would get for the first prompt of a conversation. Trying is not counted.",
    "Sieh, was ein Agent zum ersten Prompt eines Gesprächs bekäme. Ausprobieren zählt nicht mit.",
)
PROMPT = Text("Prompt (up to {most} characters)", "Prompt (bis zu {most} Zeichen)")
EXAMPLE = Text("Why does the backup fail at night?", "Warum schlägt das Backup nachts fehl?")
TRY = Text("Try it", "Ausprobieren")
SPEAKS = Counted(
    Text("The agent would get one note", "Der Agent bekäme eine Notiz"),
    Text("The agent would get {count} notes", "Der Agent bekäme {count} Notizen"),
)
SILENT = Text("The hook would stay silent", "Der Hook bliebe still")
NO_NOTES = Text("The agent would get no notes", "Der Agent bekäme keine Notizen")
_NO_SUBJECT = Text(
    "No word of the prompt names a subject.", "Kein Wort des Prompts nennt ein Thema."
)
OUTCOMES = {
    "machine-made": Text(
        "This is a program's notification, not a person's prompt.",
        "Das ist die Meldung eines Programms, kein Prompt eines Menschen.",
    ),
    "command": Text(
        "A bare slash command needs no notes.", "Ein bloßer Slash-Befehl braucht keine Notizen."
    ),
    "link": Text(
        "A bare link only gets a note that cites it.",
        "Zu einem bloßen Link gibt es nur eine Notiz, die ihn zitiert.",
    ),
    "routine": Text(
        "Routine work, such as a commit, needs no notes.",
        "Routinearbeit wie ein Commit braucht keine Notizen.",
    ),
    "steering": _NO_SUBJECT,
    "no-subject": _NO_SUBJECT,
    "no-match": Text(
        "None of the indexed notes holds any of the prompt's words.",
        "Keine der indexierten Notizen enthält ein Wort des Prompts.",
    ),
    "excluded": Text(
        "The prompt's words are only in notes that your editor excludes, such as templates. "
        "The hook leaves those out, and a search finds them.",
        "Die Wörter des Prompts stehen nur in Notizen, die dein Editor ausschließt, etwa in "
        "Vorlagen. Der Hook lässt sie weg, die Suche findet sie.",
    ),
    "too-long": Text(
        "The paths of the notes that match are too long for the hook's text.",
        "Die Pfade der passenden Notizen sind zu lang für den Text des Hooks.",
    ),
    "passes": Text(
        "The best notes match the prompt well enough.",
        "Die besten Notizen passen gut genug zum Prompt.",
    ),
    "identifier": Text(
        "The match is weak, but a note holds a rare name from the prompt.",
        "Die Übereinstimmung ist schwach, doch eine Notiz enthält einen seltenen Namen daraus.",
    ),
    "meaning": Text(
        "The prompt's words bring no note, but one note stands out as close in meaning.",
        "Die Wörter des Prompts bringen keine Notiz, doch eine ist ihm inhaltlich besonders nah.",
    ),
    "too-weak": Text(
        "No note matches well enough to be worth the agent's attention.",
        "Keine Notiz passt gut genug, um den Agenten damit zu behelligen.",
    ),
    "all-withheld": Text(
        "Notes match the prompt, but each is left out.",
        "Es gibt passende Notizen, doch jede wird weggelassen.",
    ),
    "changed": Text(
        "The notes that match have changed since they were indexed.",
        "Die passenden Notizen haben sich seit dem Indexieren geändert.",
    ),
}
SCORE = Text(
    "The match scores {chance} of 100, and the setting “{setting}” asks for {threshold}.",
    "Die Übereinstimmung liegt bei {chance} von 100, die Einstellung „{setting}“ verlangt "
    "{threshold}.",
)
REQUESTS = {
    "remember": Text(
        "The prompt asks to remember something, so the hook tells the agent how to save it.",
        "Der Prompt bittet ums Merken, also sagt der Hook dem Agenten, wie er das speichert.",
    ),
    "resume": Text(
        "The prompt asks where you were, so the hook adds the state of the agent's project.",
        "Der Prompt fragt, wo du warst, also ergänzt der Hook den Stand des Projekts.",
    ),
}
FALLBACK = Text(
    "Only words were compared, not meaning: {why}.",
    "Es wurden nur Wörter verglichen, nicht die Bedeutung: {why}.",
)
EXACT = Text("Word for word ({size} bytes)", "Im Wortlaut ({size} Bytes)")
HOLDS = Text("It has:", "Sie enthält:")
SUCCESSOR = Text(
    "It replaces a note that matches.", "Sie löst eine Notiz ab, die zum Prompt passt."
)
BY_MEANING = Text("It is close in meaning.", "Sie ist inhaltlich nah.")
NO_LEAD = Text(
    "No note stands out as close in meaning.", "Keine Notiz ist inhaltlich besonders nah."
)
FLAGS = notes.FLAGS
LEFT_OUT = Text("Left out", "Weggelassen")
WITHHELD = {
    "digested": Text("It is a capture that was digested.", "Sie wurde schon ausgewertet."),
    "muted": Text("It is muted.", "Sie ist stummgeschaltet."),
    "named": Text("The prompt names it already.", "Der Prompt nennt sie schon."),
    "opened": Text("The agent has opened it.", "Der Agent hat sie schon geöffnet."),
    "loaded": Text("The agent loads it anyway.", "Der Agent lädt sie ohnehin."),
    "shown": Text("The agent has seen it.", "Der Agent hat sie schon gesehen."),
    "weak": Text("It matches too weakly.", "Sie passt zu wenig."),
}
IN_EXCLUDED = Text(", and {count} in excluded notes", ", und {count} in ausgeschlossenen Notizen")
TERMS = Text(
    "The words that count, and how many sections hold each",
    "Die Wörter, die zählen, und wie viele Abschnitte sie enthalten",
)

FIGURES = Text("Does it help?", "Hilft es?")
FIGURES_LEAD = Text(
    "These figures are this machine's own.", "Die Zahlen gelten für diesen Rechner."
)
PERIOD = Text("Period", "Zeitraum")
DAYS = Text("{count} days", "{count} Tage")
NO_FIGURES = Text("No prompts in this period", "Keine Prompts in diesem Zeitraum")
NO_FIGURES_HINT = Text(
    "If you have worked with an agent on this machine, run `radar-hooks doctor`.",
    "Falls du auf diesem Rechner mit einem Agenten gearbeitet hast: `radar-hooks doctor` prüft "
    "den Hook.",
)
PROMPTS = Text("Prompts", "Prompts")
SPOKE = Text("With notes", "Mit Notizen")
WITHOUT = Text("Without notes", "Ohne Notizen")
NOTES_SHOWN = Text("Notes shown", "Notizen gezeigt")
THEN_OPENED = Text("Then opened", "Danach geöffnet")
TOKENS = Text("Tokens, roughly", "Tokens, etwa")
HELD = Text(
    "Commands held: {given}. The agent did something else {avoided}×, "
    "and ran the command anyway {repeated}×.",
    "Angehaltene Befehle: {given}. Der Agent hat {avoided}× etwas anderes getan "
    "und den Befehl {repeated}× trotzdem ausgeführt.",
)
FAILED = Text(
    "Failed commands that brought a note: {given}. The agent did something else {avoided}×, "
    "and met the error again {repeated}×.",
    "Fehlgeschlagene Befehle mit Notiz: {given}. Der Agent hat {avoided}× etwas anderes getan "
    "und {repeated}× denselben Fehler wieder bekommen.",
)
CHART = Text(
    "Prompts for each day. The hook showed notes for {spoke} of {prompts}.",
    "Prompts pro Tag. Der Hook hat bei {spoke} von {prompts} Notizen gezeigt.",
)
BAR = Text("{day}: notes for {spoke} of {prompts}", "{day}: Notizen bei {spoke} von {prompts}")
AS_TABLE = Text("The same as a table", "Dasselbe als Tabelle")
DAY = Text("Day", "Tag")

OFTEN = Text("Shown most", "Am häufigsten gezeigt")
OFTEN_HINT = Text(
    "The line alone may have helped. If a note is only noise, mute it.",
    "Vielleicht hat schon die Zeile geholfen. Stört eine Notiz nur, schalte sie stumm.",
)
SHOWN_AND_OPENED = Text("shown {shown}×, opened {opened}×", "{shown}× gezeigt, {opened}× geöffnet")
NEVER_OPENED = Text("Never opened", "Nie geöffnet")
MUTED_NOTES = Text("Muted notes", "Stummgeschaltete Notizen")
MUTED_HINT = Text(
    "The hook leaves these out on every machine. Search still finds them.",
    "Der Hook lässt sie auf jedem Rechner weg. Die Suche findet sie weiterhin.",
)
MUTE = notes.MUTE
UNMUTE = notes.UNMUTE
MUTED = Text("Muted {path} on every machine.", "{path} ist auf allen Rechnern stummgeschaltet.")
UNMUTED = Text("The hook may show {path} again.", "Der Hook darf {path} wieder zeigen.")
ALREADY_MUTED = Text("{path} was muted already.", "{path} war schon stummgeschaltet.")
NOT_MUTED = Text("{path} was not muted.", "{path} war nicht stummgeschaltet.")
