"""The settings as typed records. Hooks import this for the type checker only, so it costs them nothing."""

from typing import Any, TypedDict


class Config(TypedDict):
    """This machine's settings, and what `install` and other commands have recorded."""

    machine: str
    deadline_ms: int
    briefing_deadline_ms: int
    show_paths: bool
    recall: str
    helper_idle_s: int
    share_chat: bool
    watchdog_url: str
    restart_command: str
    max_restarts: int
    format: int
    vault: str
    vault_real: str
    hosts: dict[str, Any]
    projects: dict[str, Any]
    service: str
    schedule: dict[str, Any]
    model: str
    model_name: str
    plugin: bool


class VaultSettings(TypedDict):
    """What all machines of a vault share."""

    format: int
    language: str
    inbox: str
    board: str
    ignore: list[str]
    guard: list[str]
    dated_days: int
    claim_hours: int
    idle_minutes: int
    unsigned_notes: str
