"""Time every way into the product, in whole processes, and print the tables of docs/figures.md.

The floor is an interpreter that only imports json and tantivy. It runs in turns with what is timed.
"""

import argparse
import itertools
import json
import random
import resource
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from types import SimpleNamespace
from typing import Any

import desk
import harness

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.service import Service

_FLOOR = [sys.executable, "-I", "-c", "import json, tantivy"]
_PLAIN_INDEX = """
import pathlib, sys, tempfile, tantivy
schema = tantivy.SchemaBuilder().add_text_field("text", stored=True, tokenizer_name="en_stem")
with tempfile.TemporaryDirectory() as folder:
    writer = tantivy.Index(schema.build(), path=folder).writer()
    for path in pathlib.Path(sys.argv[1]).rglob("*.md"):
        writer.add_document(tantivy.Document(text=path.read_text(encoding="utf-8")))
    writer.commit()
    writer.wait_merging_threads()
"""
_NOTE = "000/n000001.md"
_CARD = ("--finding", "They are old.", "--done-when", "They are new.")
_SHELL = {"tool_name": "Bash", "tool_use_id": "1", "tool_input": {"command": "make check"}}
_CONVERSATIONS = 10
_MEMORY_FILES = 200
_PULLED_NOTES = 500
_QUIET_SECONDS = 0.1
Action = Callable[[], object]


@dataclass
class Bench:
    home: harness.Home
    vault: Path
    texts: list[str]
    notes: int
    runs: int
    sentences: list[str]  # they follow the table

    def __post_init__(self) -> None:
        self._draw = random.Random(0)

    def text(self) -> str:
        return self._draw.choice(self.texts)

    def words(self, count: int) -> str:
        return " ".join(self.text().split()[1 : count + 1])

    def prompt(self, **fields: str) -> str:
        return self.home.hook("UserPromptSubmit", prompt=f"any idea? {self.words(24)}", **fields)[1]

    def row(self, name: str, action: Action, runs: int = 0, before: Action | None = None) -> None:
        """A single run is of something that happens once. Otherwise a first one is not counted."""
        runs = runs or self.runs
        if runs > 1:
            action()
        floors = []
        times = []
        for _ in range(runs):
            if before:
                before()
            if before or not times:
                settle(self.home)
            floors.append(self.home.timed(_FLOOR)[0])
            times.append(seconds(action))
        ratio = median(times) / median(floors)
        figures = f"{median(times) * 1000:,.0f} | {max(times) * 1000:,.0f} | {ratio:.2f}"
        print(f"| {name} | {runs} | {figures} |", flush=True)


def seconds(action: Action) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def word() -> str:
    return uuid.uuid4().hex[:8]


def processes(home: harness.Home, file: str) -> list[str]:
    """Read this file in /proc of each process of the home."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"HOME={home.folder}".encode() in (process / "environ").read_bytes().split(b"\0"):
                found.append((process / file).read_text())
    return found


def settle(home: harness.Home) -> None:
    """Wait for background work, which would slow the floor down."""

    def ticks() -> list[list[str]]:
        return [stat.rpartition(")")[2].split()[11:13] for stat in processes(home, "stat")]

    before = None
    while before != (before := ticks()):
        time.sleep(_QUIET_SECONDS)


def fill(vault: Path, texts: list[str], numbers: range) -> None:
    for number in numbers:
        path = vault / f"{number // 500:03}" / f"n{number:06}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{texts[number % len(texts)]}\nCopy {number}.\n", encoding="utf-8")


class Tools:
    """The MCP server, as a host starts it."""

    def __init__(self, home: harness.Home) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        self._process = subprocess.Popen(
            [harness.CLI, "mcp"], env=home.env, cwd=home.folder, **pipes
        )
        self._ids = itertools.count()
        client = {"name": "bench", "version": "1"}
        self._ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")
        self._ask("tools/list")

    def _send(self, **message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._process.stdin, flush=True)

    def _ask(self, method: str, **params: object) -> dict[str, Any]:
        self._send(id=next(self._ids), method=method, params=params)
        return json.loads(self._process.stdout.readline())["result"]

    def call(self, tool: str, **arguments: object) -> None:
        result = self._ask("tools/call", name=tool, arguments=arguments)
        if result["isError"]:
            sys.exit(result["content"][0]["text"])

    def everyday(self, bench: Bench) -> dict[str, Action]:
        return {
            "read": lambda: self.call("read", note=_NOTE),
            "search": lambda: self.call("search", query=bench.words(3)),
            "append": lambda: self.call("append", note=_NOTE, text=word()),
            "add": lambda: self.call("add", title=word(), text="Seen.", kind="dated"),
            "resume": lambda: self.call("resume"),
        }

    def close(self) -> None:
        self._process.communicate(timeout=30)


@contextmanager
def cold(home: harness.Home) -> Iterator[None]:
    home.env["RADAR_COLD"] = "1"
    yield
    del home.env["RADAR_COLD"]


def time_hooks(bench: Bench) -> None:
    hook = bench.home.hook
    said = []

    def rest() -> None:
        settle(bench.home)  # each briefing starts a refresh

    def rows(kind: str) -> None:
        many = 4 * bench.runs
        bench.row(f"Prompt hook, {kind}", lambda: said.append(bench.prompt()), many)
        bench.row(f"Before a tool, {kind}", lambda: hook("PreToolUse", **_SHELL), many)
        after = {**_SHELL, "tool_response": {"stdout": "42 passed", "stderr": ""}}
        bench.row(f"After a tool, {kind}", lambda: hook("PostToolUse", **after), many)
        bench.row(f"Briefing, {kind}", lambda: hook("SessionStart", source="startup"), before=rest)

    rows("warm")
    with cold(bench.home):
        rows("cold")
    bench.sentences.append(f"The hook answered {sum(map(bool, said))} of {len(said)} prompts.")


def time_tools(bench: Bench) -> None:
    with ExitStack() as stack:
        started = []

        def start() -> None:
            started.append(stack.enter_context(closing(Tools(bench.home))))

        bench.row("MCP server, from its start to the list of tools", start, _CONVERSATIONS - 1)
        for name, action in started[0].everyday(bench).items():
            bench.row(f"MCP `{name}`", action)
        for tools in started:
            conversation = {"session_id": word()}
            bench.home.hook("SessionStart", source="startup", **conversation)
            bench.prompt(**conversation)
            bench.home.hook("PreToolUse", **_SHELL, **conversation)
            for action in tools.everyday(bench).values():
                action()
        settle(bench.home)
        memory = [one for one in processes(bench.home, "smaps_rollup") if one]
    shared, resident = (
        sum(int(one.partition(f"\n{kind}:")[2].split()[0]) for one in memory) // 1024
        for kind in ("Pss", "Rss")
    )
    bench.sentences.append(
        f"{len(started)} conversations that have used hooks and tools hold {shared} MB (PSS) in "
        f"{len(memory)} processes, or {resident} MB if shared pages count for each (RSS)."
    )


def time_commands(bench: Bench) -> None:
    run = bench.home.run
    to_move = (f"000/n{number:06}.md" for number in itertools.count(100))
    everyday = {
        "search": lambda: run("search", "--", bench.words(3)),
        "read": lambda: run("read", _NOTE),
        "append": lambda: run("append", _NOTE, stdin=word()),
        "add": lambda: run("add", word(), "--kind", "dated", stdin="Seen."),
    }
    others = {
        "correct": lambda: run("correct", "000/n000003.md", "--reason", word()),
        "move": lambda: run("move", "--update-links", next(to_move), "filed"),
        "board add": lambda: run("board", "add", word(), *_CARD),
        "board list": lambda: run("board", "list"),
        "resume": lambda: run("resume"),
        "review": lambda: run("review"),
        "inbox": lambda: run("inbox"),
        "janitor": lambda: run("janitor"),
    }
    for name, action in (everyday | others).items():
        bench.row(f"`{name}`", action)
    with cold(bench.home):
        for name, action in everyday.items():
            bench.row(f"`{name}`, cold", action)


def time_index(bench: Bench) -> None:
    bench.row("`index`, nothing changed", lambda: bench.home.run("index"))
    plain = [sys.executable, "-I", "-c", _PLAIN_INDEX, bench.vault]
    theirs = median(bench.home.timed(plain)[0] for _ in range(3))
    ours = bench.home.run("index", "--rebuild")[0]
    bench.sentences.append(
        f"`index --rebuild` takes {ours:.1f} s, {ours / theirs:.1f} times as long as plain Tantivy."
    )


def time_intake(bench: Bench) -> None:
    memory = bench.home.folder / ".claude/projects/-shop/memory"
    memory.mkdir(parents=True)
    for number in range(_MEMORY_FILES):
        text = f"# Memory {number}\n\n{bench.words(80)} {word()}\n"
        (memory / f"memory{number}.md").write_text(text, encoding="utf-8")
    run = bench.home.run
    bench.row(f"`import` of {_MEMORY_FILES} files", lambda: run("import", "--yes"), 1)
    bench.row("`import`, nothing new", lambda: run("import", "--yes"), 2)

    def capture(form: str) -> None:
        text = "\n\n".join(bench.words(80) + word() for _ in range(10))
        run("capture", "-", "--allow-secret", "--title", word(), stdin=form.format(text))

    bench.row("`capture` of Markdown", lambda: capture("{}"))
    page = "<!doctype html><html><body><article><p>{}</p></article></body></html>"
    bench.row("`capture` of HTML", lambda: capture(page), 2)


def time_desk(bench: Bench) -> None:
    desk.write_board(bench.vault, bench.words)
    with ExitStack() as stack:
        opened = []

        def start() -> None:
            opened.append(stack.enter_context(closing(desk.start(bench.home))))

        bench.row("Desk, from the command to its first page", start, 1)
        for name, address in desk.pages(_NOTE, bench.words).items():
            bench.row(f"Desk: {name}", lambda one=address: desk.milliseconds(opened[0], one()))


def time_service(bench: Bench) -> None:
    machine = SimpleNamespace(cli=harness.CLI, env=bench.home.env, home=bench.home.folder)
    token = json.loads(bench.home.run("token", "add", "laptop", "--json")[1])["token"]
    with ExitStack() as stack:
        service = Service(machine, "--rate", "10000")
        stack.callback(service.kill)
        laptop = stack.enter_context(harness.home())
        laptop.env["RADAR_MACHINE"] = "laptop"
        laptop.run("login", service.url, stdin=token)
        install = ("install", "--host", "claude")
        bench.row("Copy: `install`, with its index", lambda: laptop.run(*install), 1)

        def sync() -> None:
            laptop.run("sync")

        def edit() -> None:
            bench.home.run("append", _NOTE, stdin=word())

        bench.row("Copy: `sync`, nothing changed", sync)
        bench.row("Copy: `sync`, one note changed", sync, before=edit)
        with closing(Tools(laptop)) as tools:
            bench.row("Copy: MCP `append` through the service", tools.everyday(bench)["append"])


def time_git(bench: Bench) -> None:
    with harness.home() as home:
        remote, ours, theirs = (home.folder / name for name in ("remote", "ours", "theirs"))

        def git(folder: Path, *args: object) -> None:
            person = ("-c", "user.name=bench", "-c", "user.email=bench@example.org")
            home.timed(["git", "-C", folder, *person, *args])

        def push(numbers: range) -> None:
            fill(theirs, bench.texts, numbers)
            git(theirs, "add", ".")
            git(theirs, "commit", "-m", "Notes")
            git(theirs, "push", "-u", "origin", "HEAD")

        def sync() -> dict[str, int]:
            return json.loads(home.run("sync", "--json")[1])["git"][0]

        def write() -> None:
            home.run("append", _NOTE, stdin=word())
            sync()

        git(home.folder, "init", "--bare", remote)
        git(home.folder, "clone", remote, theirs)
        push(range(bench.notes))
        git(home.folder, "clone", remote, ours)
        home.run("install", "--vault", ours, "--host", "claude", "--git-sync")
        bench.row("Git: `sync`, nothing to do", sync)
        bench.row("Git: `append`, and `sync` until it is pushed", write)
        settle(home)
        git(theirs, "pull")
        push(range(bench.notes, bench.notes + _PULLED_NOTES))
        bench.row(f"Git: `sync` that pulls and indexes {_PULLED_NOTES} notes", sync, 1)


PARTS = {
    "hooks": time_hooks,
    "tools": time_tools,
    "commands": time_commands,
    "index": time_index,
    "intake": time_intake,
    "desk": time_desk,
    "service": time_service,
    "git": time_git,
}


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path, help="its notes are repeated up to --notes")
    parser.add_argument("--notes", type=int, default=2000)
    parser.add_argument("--largest", type=int, default=20_000, help="bytes of a note")
    parser.add_argument("--runs", type=int, default=5, help="four times as many for hooks")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument(
        "--drive-ms", type=float, help="put the vault behind FUSE, with this delay per operation"
    )
    parser.add_argument("--install-option", action="append", default=[])
    return parser.parse_args()


def main() -> None:
    args = options()
    files = [
        path for path in sorted(args.vault.rglob("*.md")) if path.stat().st_size < args.largest
    ]
    if not files:
        sys.exit(f"{args.vault} has no notes")
    texts = [path.read_text(encoding="utf-8", errors="replace") for path in files[: args.notes]]
    with harness.home() as home, ExitStack() as stack:
        vault = home.folder / "vault"
        fill(vault, texts, range(args.notes))
        if args.drive_ms is not None:
            from support.drive import Mount

            mount = Mount(vault, home.folder / "drive", args.drive_ms / 1000)
            stack.callback(mount.close)
            vault = mount.path
        with cold(home):  # so that the indexer is our descendant, whose memory we are told
            took, _ = home.run(
                "install", "--vault", vault, "--host", "claude", *args.install_option
            )
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
        home.run("config", "deadline_ms", 5000)  # so that a busy machine shows as time
        home.run("project", "add", home.folder)
        home.run("board", "add", "Rotate the keys", *_CARD)
        floor = median(home.timed(_FLOOR)[0] for _ in range(args.runs))
        sentences = [
            f"The vault has {args.notes:,} notes, and the floor takes {floor * 1000:.0f} ms.",
            f"`install` takes {took:.1f} s, and its largest process {peak} MB.",
        ]
        print("| | Runs | Median, ms | Slowest, ms | Times the floor |\n|---|---|---|---|---|")
        for name in args.only:
            PARTS[name](Bench(home, vault, texts, args.notes, args.runs, sentences))
    print("", *sentences, sep="\n")


if __name__ == "__main__":
    main()
