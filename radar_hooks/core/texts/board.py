"""What we write on a new board, and what we tell a conversation about its cards."""

from radar_hooks.core.texts import Text

OPEN = Text("Open", "Offen")
DOING = Text("Doing", "In Arbeit")
DONE = Text("Done", "Erledigt")
# The Kanban plugin ticks the cards of a lane that has this line.
COMPLETE = Text("**Complete**", "**Fertiggestellt**")

NEWS = Text(
    "News from the hand-over board, to mention to the person. "
    "Claim an open card before starting: `board_claim`.",
    "Neues vom Übergabe-Board, das die Person erfahren sollte. "
    "Offene Karten vor Arbeitsbeginn beanspruchen: `board_claim`.",
)
MORE_NEWS = Text(
    "{count} more will follow at the next prompt; `board_list` shows all.",
    "{count} weitere folgen beim nächsten Prompt; `board_list` zeigt alle.",
)
