"""What the briefing says about a vault besides the first."""

from radar_hooks.core.texts import Text

WHERE = Text(
    "Notes named {name}:PATH are in a further vault, {root}.",
    "Notizen namens {name}:PATH liegen in einem weiteren Vault, {root}.",
)
WRITABLE = Text(
    "Other tools reach it with the argument `vault`, or --vault {name}.",
    "Andere Tools erreichen ihn mit dem Argument `vault` oder mit --vault {name}.",
)
READ_ONLY = Text("It is read-only.", "Er ist schreibgeschützt.")
AWAY = Text(
    "Could not look at it ({why}), so its rules, cards and notes may be missing.",
    "Er war nicht lesbar ({why}). Seine Regeln, Karten und Notizen können daher fehlen.",
)
IN_VAULT = Text("In the vault {name}:", "Im Vault {name}:")
