"""Kilo keeps its sessions as OpenCode does."""

from radar_hooks.hosts.opencode.transcript import TailReader, turns

__all__ = ["TailReader", "turns"]
