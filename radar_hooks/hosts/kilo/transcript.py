"""Kilo keeps its sessions as OpenCode does."""

from radar_hooks.hosts.opencode.transcript import Transcript

__all__ = ["Transcript"]
