"""The MCP tools still import these from here."""

from radar_hooks.notes.move import move_notes, with_only_note

__all__ = ["move_notes", "with_only_note"]
