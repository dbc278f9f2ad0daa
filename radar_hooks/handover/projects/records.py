"""The records of this package that are stored or sent as JSON."""

from typing import NotRequired, TypedDict

from radar_hooks.core.settings.records import Whose


class ProjectName(TypedDict):
    """What a project is called on every machine, with the other ids that it is known by."""

    id: str
    name: str
    formerly: NotRequired[str]  # the id that it was registered under
    root: NotRequired[str]  # the id that it has without a remote
    remote: NotRequired[str]  # its remote's canonical name, if it was registered under another


class LocalProject(ProjectName):
    """A project with its place on this machine."""

    path: NotRequired[str]  # missing only for a project that is known from the vault alone
    orders: NotRequired[str]  # its file of work orders, if that is not the default one
    checkout: NotRequired[str]  # the working tree that says what HEAD means
    is_new: NotRequired[bool]  # it was registered just now, without being asked for
    warnings: NotRequired[list[str]]  # what `project add` has to tell


class StatementFields(TypedDict):
    """The fields of `statements.Statement`, except for its time."""

    kind: str
    text: str
    source_type: str
    reference: str
    status: str
    confidence: float
    machine: str
    state: str
    commit: str
    detail: str
    id: str
    dated: bool
    follows: list[str]


class StoredStatement(StatementFields):
    at: float


class ShownStatement(StatementFields):
    at: str | None


class Activity(TypedDict):
    """What one machine has seen or published of one project."""

    project: ProjectName
    machine: str
    seen: list[StoredStatement]
    ingested: list[StoredStatement]
    checkpoints: list[StoredStatement]
    known_commits: list[str]
    confirmed: list[str]  # see `shared/confirmations.py`
    taken_back: NotRequired[list[str]]  # confirmations, from any machine's record
    unreadable: list[str]  # messages for people
    unread_sources: NotRequired[list[str]]  # of an observation: source types that failed
    was: NotRequired[str]  # the id that it is stored under, if it is shown under another


class NoteContent(TypedDict):
    """What one note says, and the names by which to tell its project."""

    page: bool  # or else it is a single decision or question
    title: str
    corrected: bool  # as a whole
    corrected_places: NotRequired[list[str]]  # the references that lie in a corrected section
    names: list[str]
    repository: str
    statements: list[StoredStatement]
    keys: NotRequired[dict[str, str]]  # by statement's id, what its confirmation is kept under
    whose: NotRequired[Whose]
    set_by: NotRequired[dict[str, list[str]]]  # for each key: its value's hash, who and when
    unreadable: NotRequired[list[str]]


class ResumePoint(TypedDict):
    """Where one project stands."""

    project: str
    id: str
    checkpoint: ShownStatement | None
    next_step: ShownStatement | None
    page_step: ShownStatement | None
    chat_step: ShownStatement | None
    last_activity: ShownStatement | None
    task: ShownStatement | None
    blocker: ShownStatement | None
    failed_order: ShownStatement | None
    decision: ShownStatement | None
    open_question: ShownStatement | None
    workstream: ShownStatement | None
    work: ShownStatement | None
    uncommitted: list[ShownStatement]  # one for each worktree and machine
    unpushed: list[ShownStatement]  # one for each branch and machine
    chat: ShownStatement | None
    conflicts: list[ShownStatement]
    statements: list[ShownStatement]
    vouched: list[str]  # ids of the statements with a confirmation that can be taken back
    unreadable: list[str]
    score: float
    factors: dict[str, float]
    names: list[str]
    earlier_ids: dict[str, str]


class Resumed(TypedDict):
    points: list[ResumePoint]
    unreadable: list[str]
    unregistered: NotRequired[dict[str, str]]  # by id, how to share a project that is only known


class Published(TypedDict):
    added: int
    projects: int
    warnings: list[str]


class Checkpointed(ShownStatement):
    project: str


class Confirmed(TypedDict):
    id: str


class Ingested(TypedDict):
    added: int
