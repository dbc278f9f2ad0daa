"""What we write on a new board."""

from radar_hooks.texts import Text

OPEN = Text("Open", "Offen")
DOING = Text("Doing", "In Arbeit")
DONE = Text("Done", "Erledigt")
# The Kanban plugin ticks the cards of a lane that has this line.
COMPLETE = Text("**Complete**", "**Fertiggestellt**")
