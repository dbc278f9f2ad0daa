"""Every kind of file that radar-hooks keeps. `kind.Kind` explains what a declaration says.

Paths, redaction, clean-up, `uninstall` and docs/files.md all follow from this list.
"""

from __future__ import annotations

import os

from radar_hooks.core.store.kind import (
    ANY_FOLDER,
    CACHE,
    CONFIG,
    GENERATION,
    INDEX,
    MIRRORED,
    NOTHING,
    ONLY_COPY,
    PATHS,
    RADAR,
    REPORTS,
    STATE,
    TEXT,
    Kind,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json


def _without_news(record: Json) -> Json:
    """Without a version the board is read again, so what was not told yet is not lost."""
    if not record.get("cards"):
        return record
    return {**record, "cards": {**record["cards"], "news": {}, "version": ""}}


def _without_chat(record: Json) -> Json:
    return {**record, "seen": [one for one in record.get("seen", []) if one["kind"] != "chat"]}


def _without_quotes(record: Json) -> Json:
    result = record.get("result", {})
    lists: Json = {key: [] for key, value in result.items() if isinstance(value, list)}
    return {**record, "result": result | lists}


def _without_detail(record: Json) -> Json:
    return {**record, "detail": ""}


def _empty(record: Json) -> Json:
    """The file itself says all that is needed."""
    return {}


# The set-up of this machine
SETTINGS = Kind(CONFIG, "config.json", NOTHING, "This machine's settings.", kept=True)
GRANTS = Kind(CONFIG, "grants.json", NOTHING, "The permissions that we gave agents.", kept=True)
INTERPRETERS = Kind(
    CONFIG, "interpreters.json", NOTHING, "Each Python that has run our hooks.", kept=True
)
PYTHON = Kind(CONFIG, "python", NOTHING, "The Python that the plugin starts.", kept=True)
TOKENS = Kind(CONFIG, "tokens.json", NOTHING, "Who may use this write service.", kept=True)
SERVICE_TOKEN = Kind(CONFIG, "service-token", NOTHING, "Our token for a write service.", kept=True)
SERVICE_VAULT = Kind(
    CONFIG, "service-vault.json", NOTHING, "Which vault that service holds.", kept=True
)
MODEL = Kind(
    STATE,
    "models/{model}/",
    NOTHING,
    "The model for recall by meaning, until that is turned off.",
    kept=True,
)

# A machine without a mount
COPY = Kind(
    STATE, "radar-service-copies/{id}/", MIRRORED, "The read-only copy of a service's vault."
)
COPY_FILES = Kind(STATE, "copy-files-{vault}.json", PATHS, "What the service has put there.")
COPY_STATUS = Kind(STATE, "copy-{vault}.json", PATHS, "When it was updated, and what failed since.")
COPY_LOCK = Kind(STATE, "copy-{vault}.lock", NOTHING, "Lets one update run at a time.", kept=True)
COPY_EDIT = Kind(
    STATE, "copy-edits/{note}", ONLY_COPY, "Text that somebody saved in the copy.", kept=True
)
FILE_HASHES = Kind(CACHE, "hashes-{vault}.json", PATHS, "Each file's hash, to compare a copy by.")

# Writes
OUTBOX = Kind(
    STATE,
    "outbox/{vault}-{text}-{note}.json",
    ONLY_COPY,
    "Text that waits to be written.",
    kept=True,
)
DELIVERED = Kind(
    STATE,
    "delivered/{vault}-{text}-{note}.json",
    TEXT,
    "What came of text that had waited, for a caller who tries again.",
    days=1,
    kept=True,
    remainder=_without_quotes,
)
ATTEMPT = Kind(
    STATE, "attempts/{request}.json", PATHS, "A write that has had no answer.", days=1, kept=True
)
APPLIED = Kind(
    STATE,
    "applied/{vault}/{request}-{operation}.json",
    TEXT,
    "The answer to each write, so that a late repeat writes nothing.",
    days=60,
    kept=True,
    remainder=_empty,
)
RECEIPTS = Kind(
    STATE,
    "receipts/{vault}-{time}.json",
    PATHS,
    "What commands just wrote, for the guard.",
    days=1,
    version=2,
)
ANNOUNCE_LOCK = Kind(
    STATE, "announce-{vault}.lock", NOTHING, "Guards our list of writes.", kept=True
)
GIT_SYNC = Kind(STATE, "git-{vault}.json", PATHS, "When git last synced, and what stopped it.")
GIT_REMOTE = Kind(CACHE, "git-remote-{vault}.json", NOTHING, "The git remote's newest commit.")
UNCOMMITTED = Kind(
    STATE, "uncommitted/{vault}-{time}.json", PATHS, "A write that git has yet to commit."
)
LAST_MOVE = Kind(CACHE, "last-move-{vault}.json", NOTHING, "Hashes of the latest move's paths.")

# What this machine knows of a vault
LAST_SETTINGS = Kind(
    STATE, "settings-{vault}.json", NOTHING, "The vault's last known settings.", kept=True
)
LANDMARKS = Kind(
    STATE, "landmarks-{vault}.json", PATHS, "A few notes to know the vault by.", kept=True
)
LAST_ID = Kind(STATE, "vault-id-{vault}.json", NOTHING, "The vault's last known id.", kept=True)
LANGUAGE = Kind(STATE, "language-{vault}.json", NOTHING, "The vault's last known language.")
PURGED = Kind(
    STATE, "purged-{vault}.json", NOTHING, "The last redaction that was followed.", kept=True
)
REDACTED_MEMORIES = Kind(
    STATE,
    "redacted-memories.json",
    NOTHING,
    "Salted hashes of redacted secrets that an import must not bring back.",
    kept=True,
)

# Hooks
CONVERSATION = Kind(
    STATE,
    "seen/{vault}-{conversation}.json",
    TEXT,
    "What a conversation was shown, its failed commands as hashes, and its news of the board.",
    days=30,
    version=2,
    remainder=_without_news,
)
SNAPSHOT = Kind(
    STATE,
    "snapshots/{vault}-{conversation}-{call}",
    TEXT,
    "The notes that a running command names.",
    days=1,
    version=2,
)
LOST_TEXT = Kind(
    STATE,
    "lost/{vault}-{note}-{id}.md",
    ONLY_COPY,
    "What a note of a read-only vault held before a command removed text from it.",
    kept=True,
)
WAITING_TOLD = Kind(
    STATE, "waiting-{vault}.json", NOTHING, "When the briefing last said what awaits you."
)
BRIEFING = Kind(
    CACHE, "briefing-{section}-{vault}.json", TEXT, "A prepared part of the briefing.", days=30
)
LATEST_PROJECTS = Kind(
    CACHE, "latest-projects-{vault}.json", NOTHING, "The projects to prepare it for."
)
PROBE = Kind(STATE, "probe-{token}.json", PATHS, "A hook's answer to `doctor`.", days=1)

# Logs and failures
OUTCOMES = Kind(
    STATE, "outcomes.jsonl", PATHS, "The log of hook runs, in two files of 256 kB.", kept=True
)
USAGE = Kind(
    STATE,
    "usage-{vault}.jsonl",
    PATHS,
    "Which notes were shown and opened, in two files of 1 MB.",
    kept=True,
)
NOTE_NAMES = Kind(
    STATE, "names-{vault}.json", PATHS, "The note behind each of the last 200 names that were read."
)
CRASHES = Kind(STATE, "crashes.log", TEXT, "The tracebacks of bugs.")
FAILING = Kind(
    STATE, "failing-{event}-{vault}.json", NOTHING, "Since when a hook has been failing."
)
FAILING_TOLD = Kind(STATE, "told.json", NOTHING, "When you were last told of that.")
FAILED_JOB = Kind(STATE, "failed-{job}-{vault}.json", PATHS, "Why a background job failed.")
TIMER_RUN = Kind(
    STATE, "jobs/{job}.json", TEXT, "Each timer's last run.", kept=True, remainder=_without_detail
)
WATCHDOG = Kind(
    STATE, "watchdog.json", NOTHING, "The watchdog's restarts and its alarm.", kept=True
)
TIDIED = Kind(STATE, "tidied.json", NOTHING, "When old files were last removed.")
MIGRATED = Kind(STATE, "migrated.json", NOTHING, "The migrations that have run here.", kept=True)
MIGRATED_VAULT = Kind(
    STATE, "migrated-{vault}.json", NOTHING, "The migrations that have run on a vault."
)

# Processes
SERVER = Kind(
    STATE,
    "runtime/{server}",
    NOTHING,
    "A server's address and socket. The server ends when they are removed.",
    days=30,
    kept=True,  # `uninstall` stops the servers itself, and waits for them
)
WORKING = Kind(STATE, "working-{event}-{vault}", NOTHING, "Each hook's worker holds it.")
TIMED_OUT = Kind(STATE, "timed-out-{event}-{vault}", NOTHING, "A worker may hang on the drive.")

# Projects and cited repositories
LAST_SESSION = Kind(
    STATE,
    "sessions/{project}.json",
    TEXT,
    "Where a project's last session stood.",
    kept=True,
    remainder=_without_chat,
)
KNOWN_PROJECTS = Kind(
    STATE,
    "known-projects.json",
    NOTHING,
    "The repositories of recent conversations, and the projects that you removed.",
    kept=True,
)
KNOWN_WORK = Kind(
    CACHE, "known-work/{clone}.json", TEXT, "What git last said of such a repository.", days=90
)
REPOSITORIES = Kind(STATE, "repositories.json", NOTHING, "Where your repositories lie.", kept=True)
WORKTREES = Kind(
    STATE, "worktrees.json", NOTHING, "The project of each recent worktree.", kept=True
)
CITED_IN = Kind(
    STATE, "cited-in/{source}.json", NOTHING, "The checkout in which a file was cited.", kept=True
)
CLONE = Kind(CACHE, "clones/{clone}.json", NOTHING, "A clone's remote and first commit.")
PROJECT_IDS = Kind(
    CACHE, "project-ids-{vault}.json", NOTHING, "The project of each folder of activity."
)
PROJECT_NOTES = Kind(
    CACHE, "project-notes-{vault}.json", TEXT, "What each note says about projects."
)
FINDINGS = Kind(CACHE, "findings-{vault}.json", TEXT, "What the janitor found in each note.")

# The index
INDEX_STATE = Kind(INDEX, "state.json", NOTHING, "Which generation of the index is in use.")
INDEX_LOCK = Kind(INDEX, "{work}.lock", NOTHING, "Lets one refresh run at a time.")
LAST_REFRESH = Kind(INDEX, "refresh.json", NOTHING, "When the last refresh ran, and for how long.")
EDITOR_FILTERS = Kind(INDEX, "editor.json", NOTHING, "Which files the editor hides.")
RULES = Kind(INDEX, "rules.json", TEXT, "The standing rules.")
TRIGGERS = Kind(INDEX, "triggers.jsonl", TEXT, "The commands and files that notes warn of.")
TROUBLES = Kind(INDEX, "troubles.json", PATHS, "What keeps text from being recalled.")
SETTLED_WRITES = Kind(INDEX, "recent-writes.json", NOTHING, "Which announced writes are indexed.")
VECTORS = Kind(
    INDEX,
    "vectors-{model}.{ending}",
    NOTHING,
    "Each section's meaning, as numbers. A rebuild removes those of text that is gone.",
)
LAST_REPAIR = Kind(CACHE, "repair-{vault}.json", NOTHING, "When a hook last had the index checked.")
PROOF = Kind(CACHE, "proof/", NOTHING, "A small vault on which `doctor` tries the model.")
SECTIONS = Kind(GENERATION, "tantivy/", TEXT, "The searchable sections.")
CATALOGUE_NOTES = Kind(GENERATION, "notes.json", TEXT, "Each note as it was indexed.")
CATALOGUE = Kind(GENERATION, "catalogue.json", TEXT, "The notes that were indexed since then.")
REFERRED = Kind(GENERATION, "referred.json", TEXT, "The names by which others refer to notes.")
RELATIONS = Kind(GENERATION, "relations.json", TEXT, "Which notes are superseded or in doubt.")
SKIPPED = Kind(GENERATION, "skipped.json", PATHS, "The files that could not be indexed.")
AWAITING = Kind(GENERATION, "waiting.json", NOTHING, "How much awaits a person.")
CITED = Kind(GENERATION, "cited.json", TEXT, "The state of each cited source.")
DECIDED = Kind(GENERATION, "decided.json", TEXT, "The review items that are decided.")
SIDES = Kind(GENERATION, "sides.json", TEXT, "The notes that each review item is about.")
SUGGESTED = Kind(GENERATION, "folders.json", PATHS, "A folder for each note in the inbox.")

# In the vault
MARKER = Kind(
    RADAR,
    "vault.toml",
    NOTHING,
    "The shared settings and the format. It tells a vault from an empty mount point.",
)
VAULT_ID = Kind(RADAR, "id", NOTHING, "The id by which a write service knows the vault.")
VERSIONS = Kind(
    RADAR, "versions/{note}/", ONLY_COPY, "Earlier versions of notes, and rescued text."
)
RECENT = Kind(
    RADAR,
    "recent/",
    ONLY_COPY,
    "Each note's last write, in case an editor saves over it, and what recent writes displaced.",
)
WRITES = Kind(
    RADAR, "writes/{machine}", TEXT, "A machine's last 50 writes, for the index, in at most 300 kB."
)
MUTED = Kind(RADAR, "muted.txt", NOTHING, "The notes that the prompt hook leaves out.")
UNMUTED = Kind(
    RADAR, "unmuted/{note}", PATHS, "Overrules a line of that list that a merge has brought back."
)
MOVING = Kind(
    RADAR, "moving.json", ONLY_COPY, "A batch of moves that is under way or was interrupted."
)
IMPORTED = Kind(
    RADAR, "imported/{file}/{machine}.json", PATHS, "Hashes of the lines that were imported."
)
FILING = Kind(RADAR, "filing/{machine}.json", PATHS, "The folders proposed for notes in the inbox.")
LOCKS = Kind(RADAR, "locks/", NOTHING, "One folder for each write that is under way.")
REVIEW = Kind(RADAR, "review/{item}.json", ONLY_COPY, "Proposals, conflicts, checks and decisions.")
SETTERS = Kind(RADAR, "setters/{note}.json", ONLY_COPY, "Who set which header key.")
WITNESSES = Kind(
    RADAR, "set-by-agents/{note}-{value}.json", PATHS, "A sign that an agent set a value."
)
ACTIVITY = Kind(
    RADAR, "activity/{project}/{machine}.json", ONLY_COPY, "What a machine saw of a project."
)
MACHINES = Kind(RADAR, "machines/{machine}.json", PATHS, "Each machine's status.")
ALARMS = Kind(RADAR, "alarms/{about}.json", PATHS, "What needs a person.")
JANITOR_HISTORY = Kind(RADAR, "janitor/{machine}.json", PATHS, "The janitor's repairs.")
REDACTIONS = Kind(RADAR, "redacted", NOTHING, "The sign that tells every machine of a redaction.")
IGNORED_SOURCES = Kind(
    RADAR, "ignored-sources", NOTHING, "Only in a copy: hashes of cited paths under `ignore`."
)
WRITE_PROBE = Kind(RADAR, "probe-{token}", NOTHING, "A trial write of `doctor`.")
GIT_RULES = Kind(
    ANY_FOLDER,
    ".git{rules}",
    NOTHING,
    "In `.radar/` and `reports/`, it tells git how to merge them.",
)
TEMPORARY = Kind(
    ANY_FOLDER, ".radar-{write}.tmp", ONLY_COPY, "A write that is under way, beside its file."
)
JANITOR_PAGE = Kind(REPORTS, "janitor.md", TEXT, "The janitor's report.")
STATUS_PAGE = Kind(REPORTS, "status.html", TEXT, "The page that `report` writes.")
PROJECT_PAGE = Kind(REPORTS, "project-{name}.md", TEXT, "Where a project stands.")


def is_copy(root: str) -> bool:
    """The path alone decides, so no drive is asked and no lost file makes a copy writable."""
    return os.path.basename(os.path.dirname(root)) == COPY.name.partition("/")[0]


def leads_into_copy(folder: str) -> bool:
    """Unlike `is_copy`, this follows links, and so asks the drive."""
    return COPY.name.partition("/")[0] in os.path.realpath(folder).split(os.sep)


def every() -> list[Kind]:
    return [value for value in globals().values() if isinstance(value, Kind)]
