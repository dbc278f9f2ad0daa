"""Kilo keeps its old sessions as OpenCode does."""

from radar_hooks.hosts.opencode.history import steps, transcripts

__all__ = ["steps", "transcripts"]
