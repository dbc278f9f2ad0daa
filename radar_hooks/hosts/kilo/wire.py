"""Kilo is a fork of OpenCode, and runs the same plugin. This module is on the prompt path."""

from radar_hooks.hosts.opencode.wire import OpenCodeWire

WIRE = OpenCodeWire("kilo")
