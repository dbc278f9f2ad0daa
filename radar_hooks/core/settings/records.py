"""Settings and local logs as typed records. Hooks import this for the type checker only."""

from typing import Literal, NotRequired, TypedDict


class ProjectEntry(TypedDict):
    """A registered project, as the config holds it under the path of its folder."""

    id: str
    name: str
    orders: str


class VaultEntry(TypedDict):
    """A further vault, as the config holds it under its name."""

    folder: str
    real: str  # the folder behind its links
    read_only: bool
    projects: list[str]  # empty if it serves all


class Schedule(TypedDict, total=False):
    """What `schedule install` has set up. It is empty while nothing is scheduled."""

    scheduler: str
    jobs: list[str]
    since: float
    digest_host: str
    digest_variables: dict[str, str]
    import_variables: dict[str, str]
    path: str  # the shell's PATH, which a timer lacks


class Config(TypedDict):
    """This machine's settings, and what `install` and other commands have recorded."""

    machine: str
    deadline_ms: int
    briefing_deadline_ms: int
    show_paths: bool
    reminders: bool
    holds: bool
    recall: str
    tools: str
    helper_idle_s: int
    find_projects: bool
    share_chat: bool
    watchdog_url: str
    restart_command: str
    max_restarts: int
    format: int
    vault: str
    vault_real: str
    vaults: dict[str, VaultEntry]
    git_sync: list[str]  # the folders of the vaults that we commit, pull and push
    hosts: dict[str, list[str]]  # the settings files that we have changed, by host
    projects: dict[str, ProjectEntry]
    service: str
    schedule: Schedule
    model: str
    model_name: str
    plugin: bool


class Whose(TypedDict, total=False):
    """What a note says of its project. Its facts hold these keys, and `vault/scope.py` the rule."""

    projects: list[str]
    written_in: str  # the project in which it was added, if that is none of those
    scoped: bool


class VaultSettings(TypedDict):
    """What all machines of a vault share."""

    format: int
    language: str
    inbox: str
    board: str
    ignore: list[str]
    scoped_folders: list[str]
    scoped_projects: list[str]
    recall_excluded: bool
    guard: list[str]
    dated_days: int
    claim_hours: int
    idle_minutes: int
    unsigned_notes: str


class StoredReceipt(TypedDict):
    """A write that was read back, as it is kept for the hook that checks it once more."""

    path: str
    sha256: str
    size: int
    changed: bool
    moved_from: NotRequired[str]
    origins: NotRequired[list[str]]  # each path that the note has had meanwhile


# A warm worker is kept by a server, and a cold one is started by the hook itself.
WorkerKind = Literal["warm", "cold"]


class Outcome(TypedDict):
    """One line of the outcome log: what a hook run or a background job came to."""

    at: float
    event: str
    outcome: str
    ms: float
    hits: NotRequired[int]
    mode: NotRequired[str]
    fallback: NotRequired[str]
    error: NotRequired[str]
    worker: NotRequired[WorkerKind]


WarningKind = Literal["hold", "failure"]


class Use(TypedDict):
    """One line of the usage log: a prompt, a warning, or what the agent did after one of them."""

    at: float
    conversation: str  # a checksum, which also names the conversation's record
    shown: NotRequired[list[str]]  # every prompt has it, if only empty
    bytes: NotRequired[int]
    opened: NotRequired[list[str]]
    warning: NotRequired[WarningKind]
    notes: NotRequired[dict[str, str]]  # their paths, by the hash of what each warns against
    repeated: NotRequired[list[str]]  # such hashes
