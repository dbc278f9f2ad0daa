"""Run the product under Windows Python on Wine.

This is a smoke test: Wine is not Windows, and its drive is not NTFS.

Usage: python benchmarks/wine.py PYTHON.EXE [--only CHECK]... [--keep FOLDER] [--pytest "ARGS"]
Needs wine, uv and x86_64-w64-mingw32-gcc. HOME and the Wine prefix are temporary.
"""

import argparse
import ctypes
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

REPOSITORY = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(REPOSITORY / "tests"))

from support.machine import NOTES, Machine, context_of, paths_in, wait_for, write_notes  # noqa: E402
from support.service import Service  # noqa: E402

# Tantivy imports ProcessPrng from a DLL that Wine 8 lacks.
STUB = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# What pip does for a console script, without pip's minute on Wine.
SCRIPT = """
import ensurepip, pathlib, sys
sys.path += map(str, pathlib.Path(ensurepip.__file__).parent.glob("_bundled/pip-*.whl"))
from pip._vendor.distlib.scripts import ScriptMaker
scripts = ScriptMaker(None, str(pathlib.Path(sys.executable).parent))
scripts.make("radar-hooks = radar_hooks.entry:main")
"""
# Wine runs everything "as administrator", and such a caller starts no server.
AS_ORDINARY_USER = """
import ctypes, subprocess, sys
from ctypes import byref, c_ulong, c_void_p, windll
token, size, code = c_void_p(), c_ulong(), c_ulong()
assert windll.advapi32.GetTokenInformation(c_void_p(-4), 19, byref(token), 8, byref(size))
line = ctypes.create_unicode_buffer(subprocess.list2cmdline([sys.executable, *sys.argv[1:]]))
startup, process = (c_ulong * 26)(104), (c_void_p * 3)()
assert windll.advapi32.CreateProcessAsUserW(
    token, None, line, None, None, True, 0, None, None, startup, process
)
windll.kernel32.WaitForSingleObject(c_void_p(process[0]), -1)
windll.kernel32.GetExitCodeProcess(c_void_p(process[0]), byref(code))
sys.exit(code.value)
"""
PRINTER = "Welchen Treiber braucht der Drucker im Büro?"


def install(machine, vault):
    machine.run("config", "deadline_ms", 9000)
    machine.run("install", "--vault", vault, "--host", "claude")
    assert machine.argv("UserPromptSubmit")[0] == sys.executable


def recall(machine, vault):
    done = machine.hook("UserPromptSubmit", prompt=PRINTER + " → 🖨")
    assert paths_in(context_of(done)) == ["infra/drucker.md"] and "Büro" in context_of(done), (
        machine.json("log")
    )
    assert b"\r" not in done.stdout
    context = machine.ask("Wie groß ist die Wärmepumpe im Keller?")
    assert "Haus/Wärme pumpe.md" in context and "→" in context, context
    print("recall took", *[f"{entry['ms']:.0f} ms" for entry in machine.json("log")["entries"]])


def briefing(machine, vault):
    machine.run(
        "board",
        "add",
        "Tür ölen",
        "--finding",
        "quietscht",
        "--done-when",
        "leise",
        "--for",
        "alpha",
    )
    assert "Tür ölen" in machine.briefing(), machine.json("log")


def guard(machine, vault):
    note = str(vault / "dev" / "api.md")
    forward = note.replace("\\", "/")
    denied = [
        ("Write", note),
        ("Edit", note.upper()),
        ("Write", forward[0].lower() + forward[1:]),
        ("Write", "\\\\?\\" + note),
        ("Write", str(vault / "neu ö.md")),
        ("Bash", f"echo x >> '/{forward[0].lower()}{forward[2:]}'"),
        ("Bash", f'rm "{note}"'),
        ("PowerShell", f'Set-Content -Path "{note}" -Value x'),
        ("PowerShell", f"'x' | Out-File -Encoding utf8 '{note}'"),
        ("PowerShell", f"Remove-Item -Recurse '{str(vault).lower()}\\dev\\'"),
        ("PowerShell", f'Remove-Item "$env:UserProfile\\..\\{vault.name}\\dev\\*.md"'),
        ("PowerShell", f'copy-item -destination "$HOME\\..\\{vault.name}" -path a.md'),
    ]
    passed = [
        ("Write", str(machine.project / "a.md")),
        ("Write", "Q:" + note[2:]),
        ("PowerShell", f"cat '{note}'"),
    ]
    wrong = []
    for tool, text in denied + passed:
        given = {"file_path" if tool in ("Write", "Edit") else "command": text}
        done = machine.hook("PreToolUse", tool_name=tool, tool_input=given)
        if done.returncode or (b'"deny"' in done.stdout) != ((tool, text) in denied):
            wrong.append(text)
    assert not wrong, "\n".join(wrong)


def open_stdin(machine, vault):
    machine.run("config", "deadline_ms", 500)
    try:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(machine.argv("UserPromptSubmit"), env=machine.env, **pipes) as child:
            assert (child.wait(8), child.stdout.read(), child.stderr.read()) == (0, b"", b"")
        assert machine.last_outcome() == "bad-input"
    finally:
        machine.run("config", "deadline_ms", 9000)


def hung_worker(machine, vault):
    """The worker's import of Tantivy never returns. A file that it holds shows its end."""
    alive = machine.home / "alive"
    trap = Path(sys.prefix, "Lib/site-packages/tantivy.py")
    trap.write_text(
        f"import time\nheld = open({str(alive)!r}, 'w')\ntime.sleep(60)\n", encoding="utf-8"
    )
    try:
        machine.run("config", "deadline_ms", 4000)
        started = time.monotonic()
        assert machine.ask(PRINTER) == "" and time.monotonic() - started < 9 and alive.exists()
    finally:
        trap.unlink()
        machine.run("config", "deadline_ms", 9000)
    assert machine.last_outcome() == "timeout"
    alive.unlink()  # refused if only the launcher was killed
    assert paths_in(machine.ask(PRINTER)) == ["infra/drucker.md"]


def writers(machine, vault):
    with ThreadPoolExecutor(6) as pool:
        jobs = [
            pool.submit(machine.run, "append", "upgrade", stdin=f"Größe → {n}.") for n in range(4)
        ]
        jobs.append(pool.submit(machine.run, "correct", "upgrade", "--reason", "überholt"))
        added = [pool.submit(machine.add, "Übung", f"Nummer {n}") for n in range(2)]
    for job in jobs:
        job.result()
    text = (vault / "dev/upgrade.md").read_bytes().decode()
    assert (
        [text.count(f"Größe → {n}.") for n in range(4)] == [1] * 4
        and "überholt" in text
        and "\r" not in text
    )
    assert len({job.result() for job in added}) == 2
    assert not [*vault.rglob("*.tmp"), *vault.rglob("*.lock")]


def claims(machine, vault):
    card = machine.json("board", "add", "Rennen", "--finding", "x", "--done-when", "y")["id"]
    with ThreadPoolExecutor(4) as pool:
        runs = pool.map(
            lambda n: machine.run("board", "claim", card, code=None, env={"RADAR_MACHINE": n}),
            "abcd",
        )
    assert sorted(done.returncode for done in runs) == [0, 1, 1, 1]


def open_reader(machine, vault):
    def while_open(path, *args):
        with open(vault / path, "rb") as reader:

            def let_go():
                wait_for(lambda: reader.closed or list(vault.glob(".radar/locks/*.lock")), 60)
                time.sleep(1.5)
                reader.close()

            threading.Thread(target=let_go, daemon=True).start()
            machine.run(*args, stdin="Trotz Leser.")
            assert reader.closed, "Wine did not refuse, so nothing was shown"

    path = machine.add("Leser", "Offen.")
    while_open(path, "append", path)
    while_open(path, "move", path, "abgelegt/")
    assert b"Trotz Leser." in (vault / "abgelegt" / Path(path).name).read_bytes()


def search(machine, vault):
    assert machine.search("Wärmepumpe") == ["Haus/Wärme pumpe.md"]
    assert "→" in machine.run("read", str(vault / "haus" / "WÄRME PUMPE.md")).stdout
    write_notes(
        vault, {"wombat.md": "# Wombat\r\n\r\nThe wombat burrow is thirty metres long.\r\n"}
    )
    machine.run("index")
    assert machine.search("wombat burrow") == ["wombat.md"]


def scheduled(machine, vault):
    """The command that Task Scheduler would run: pythonw has no streams."""
    write_notes(vault, {"doppelt.md": "# Tür\r\n\r\n# Tür\r\n\r\nText.\r\n"})
    steps = machine.json("schedule", "install", "--job", "janitor", "--dry-run")["steps"]
    words = shlex.split(steps[0])
    line = words[words.index("/TR") + 1]
    no_console = subprocess.DETACHED_PROCESS
    assert (
        "pythonw.exe" in line
        and not subprocess.run(line, env=machine.env, creationflags=no_console).returncode
    )
    assert (vault / "doppelt.md").read_bytes() == "# Tür\r\n\r\nText.\r\n".encode()


def service(machine, vault):
    running = Service(machine)
    try:
        machine.run("login", running.url, stdin=running.token("alpha"))
        assert "Größe" in (vault / machine.add("Über Dienst", "Größe → 1")).read_text(
            encoding="utf-8"
        )
        assert machine.json("watchdog")["state"] == "up"
    finally:
        running.kill()
        machine.run("logout")


def doctor(machine, vault):
    result = machine.json("doctor", code=None)
    assert result["ok"], json.dumps(
        [check for check in result["checks"] if not check["ok"]], indent=1
    )


def warm(machine, vault):
    """The same again with kept workers, and what they save."""

    def timed_prompts():
        times = []
        for _ in range(15):
            started = time.monotonic()
            assert machine.ask(PRINTER) == expected
            times.append(time.monotonic() - started)
        workers = [entry["worker"] for entry in machine.json("log")["entries"]]
        return f"{median(times) * 1000:.0f} ms", workers[-10:]

    def is_warm():
        assert machine.ask(PRINTER) == expected
        return machine.json("log")["entries"][-1]["worker"] == "warm"

    expected = machine.ask(PRINTER)
    cold, _ = timed_prompts()
    del machine.env["RADAR_COLD"]
    wait_for(is_warm, 40)
    time.sleep(3)  # the spare worker is loading
    quick, workers = timed_prompts()
    assert set(workers) == {"warm"}, workers
    print(f"a prompt takes {cold} cold and {quick} warm")
    machine.search("Wärmepumpe")
    wait_for(lambda: [file for file in machine.state.glob("runtime/jobs-*") if not file.suffix], 90)
    for check in (guard, search, claims, service):
        check(machine, vault)
    machine.run("append", "drucker", stdin="Warm → 1.")
    assert (vault / "infra/drucker.md").read_bytes().decode().count("Warm → 1.") == 1
    machine.run("uninstall")
    wait_for(lambda: not machine.processes(), 60)


CHECKS = [
    install,
    recall,
    briefing,
    guard,
    open_stdin,
    hung_worker,
    writers,
    claims,
    open_reader,
    search,
]
CHECKS += [scheduled, service, doctor, warm]


def on_windows(folder, only):
    # Wine starts its desktop on demand, and that would hold a command's stderr open.
    ctypes.windll.user32.GetDesktopWindow()
    notes = {
        **NOTES,
        "Haus/Wärme pumpe.md": "# Wärmepumpe\n\nDie Wärmepumpe im Keller ist groß → 12 kW.\n",
    }
    vault = write_notes(Path(folder, "Meine Notizen ä"), notes)
    machine = Machine(Path(folder, "home ü"), "alpha")
    # The folders that Windows users get, not the tests' XDG ones.
    machine.env = {
        name: value for name, value in machine.env.items() if not name.startswith(("XDG_", "HOME"))
    }
    machine.env["LOCALAPPDATA"] = str(machine.home / "AppData" / "Local")
    machine.state = machine.home / "AppData" / "Local" / "radar-hooks" / "state"
    machine.run("config", "machine", "alpha")
    failed = 0
    for check in [
        check for check in CHECKS if not only or check is install or check.__name__ in only
    ]:
        started, verdict = time.monotonic(), "ok"
        try:
            check(machine, vault)
        except Exception:
            failed, verdict = failed + 1, "FAILED\n" + traceback.format_exc()
        print(f"{check.__name__:12} {time.monotonic() - started:5.1f} s  {verdict}", flush=True)
    return failed


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def on_linux(options, folder):
    env = {"PATH": os.environ["PATH"], "HOME": str(folder / "home"), "LANG": "C.UTF-8"}
    env |= {
        "WINEPREFIX": str(folder / "prefix"),
        "WINEDEBUG": "-all",
        # Python asks WMI for the system's name, and Wine 8 aborts on the answer.
        "WINEDLLOVERRIDES": "winemenubuilder.exe=d;wbemprox=d",
    }
    (folder / "home").mkdir(parents=True, exist_ok=True)

    def wine(*argv):
        # Windows Python does not start on Wine unless all its streams are pipes or a terminal.
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(["wine", *map(str, argv)], env=env, cwd=REPOSITORY, **pipes) as child:
            for line in child.stdout:
                print(line.decode(errors="replace").rstrip(), flush=True)
        return child.returncode

    python, site = folder / "env/Scripts/python.exe", folder / "site"
    try:
        if not python.with_name("radar-hooks.exe").exists():
            wine("winecfg", "-v", "win10")
            assert not wine(
                options.python, "-m", "venv", "--without-pip", windows_path(folder / "env")
            )
            (folder / "stub.def").write_text(STUB)
            stub = folder / "prefix/drive_c/windows/system32/bcryptprimitives.dll"
            if not stub.exists():
                subprocess.run(
                    ["x86_64-w64-mingw32-gcc", "-shared", "-o", stub, folder / "stub.def"],
                    check=True,
                )
            version = next(options.python.parent.glob("python3?*.dll")).stem.replace(
                "python3", "3."
            )
            wheels = [
                "--python-platform",
                "windows",
                "--python-version",
                version,
                "--target",
                site,
                "--compile-bytecode",
            ]
            uv = shutil.which("uv") or Path(sys.executable).with_name("uv")
            packages = [REPOSITORY, "pytest", "hypothesis", "psutil"]
            subprocess.run([uv, "pip", "install", "-q", *wheels, *packages], check=True)
            paths = f"{windows_path(REPOSITORY)}\n"  # first, so that the checkout is what runs
            paths += "".join(
                f"{windows_path(site / part)}\n" for part in ("", "win32", "win32/lib")
            )
            (folder / "env/Lib/site-packages/radar.pth").write_text(paths)
            assert not wine(python, "-c", SCRIPT)
        if options.pytest:
            return wine(python, "-X", "utf8", "-m", "pytest", *shlex.split(options.pytest))
        run = windows_path(tempfile.mkdtemp(dir=folder))
        script = windows_path(Path(__file__).resolve())
        return wine(python, "-c", AS_ORDINARY_USER, "-X", "utf8", script, run, *options.only)
    finally:
        subprocess.run(["wineserver", "-k"], env=env, check=False)  # that of our own prefix only


def main():
    if os.name == "nt":
        return on_windows(sys.argv[1], sys.argv[2:])
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "python", type=lambda path: Path(path).resolve(), help="a Windows python.exe"
    )
    parser.add_argument(
        "--only", action="append", default=[], choices=[check.__name__ for check in CHECKS]
    )
    parser.add_argument(
        "--keep", type=Path, help="keep the prefix and the environment here, for the next run"
    )
    parser.add_argument("--pytest", help="run pytest with these arguments instead of the checks")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="radar-wine-", ignore_cleanup_errors=True) as folder:
        return on_linux(options, (options.keep or Path(folder)).resolve())


if __name__ == "__main__":
    sys.exit(main())
