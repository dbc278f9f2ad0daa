"""What every host must do, with its real client. A launch takes seconds, so there are few."""

import subprocess
import sys
import sysconfig
import venv

import pytest
from host_table import carries
from support.clients import Client
from support.machine import NAS_PROMPT, write_notes
from support.trap import ERROR, NOTE, REMINDER, write_publish_script

from radar_hooks import hosts
from radar_hooks.faces.mcp import paging
from radar_hooks.hosts import past
from radar_hooks.hosts.settings.settings_file import SettingsFile

pytestmark = pytest.mark.clients
HIT = "- infra/nas-export.md:5 "
BRIEFING = "the measurement wins"
RULE = "Commit messages are in German."
WARNING = "it deletes the uploads"
OF_READ_FILE = "The pool size is fixed by the licence."
OF_WRITTEN_FILE = "A migration needs a ticket."
WITH_TRIGGERS = {
    "rule.md": f"---\nwhen: always\n---\n# Commits\n\n{RULE}\n",
    "reset.md": f"# Reset\n\nNever run `./reset.sh`, {WARNING}.\n",
    "pool.md": f"---\nwhen: [pool.ini]\n---\n# Pool\n\n{OF_READ_FILE}\n",
    "schema.md": f'---\nwhen: ["migrations/*"]\n---\n# Schema\n\n{OF_WRITTEN_FILE}\n',
}
OTHER_PORT = 8099  # of a server in the namespace, which stands for those that the person uses
BESIDE_ANOTHER_SERVER = f"""
import select, socket, subprocess, sys
other = socket.create_server(("0.0.0.0", {OTHER_PORT}))
code = subprocess.call(sys.argv[1:])
if select.select([other], [], [], 0)[0]:
    sys.exit(f"the other server got {{other.accept()[0].recv(80)}}")
sys.exit(code)
"""


@pytest.fixture(params=hosts.NAMES)
def client(request, fresh_machine):
    return Client(fresh_machine, request.param)


def test_a_whole_conversation(client, vault):
    host, driver, machine = client.spec, client.driver, client.machine
    write_notes(vault, {"dev/publish.md": f"# Rejected\n\n{NOTE}", "old.md": "# Old\n\nkept\n"})
    write_notes(vault, WITH_TRIGGERS)
    client.install(vault)
    machine.run("project", "add", ".")
    write_publish_script(machine.project)
    write_publish_script(machine.project, "deploy.sh", "fatal: the quokka relay refused our lease")
    # The guard cannot see what a script does.
    (machine.project / "tidy.sh").write_text('echo "# Old" > "$1"\n')
    write_notes(machine.project, {"pool.ini": "size = 4\n", "migrations/.keep": ""})
    write_notes(
        machine.project, {"reset.sh": "#!/bin/sh\necho ran >> resets.txt\necho all-reset\n"}
    )
    (machine.project / "reset.sh").chmod(0o755)
    own_arguments = dict.fromkeys(host.wire.added_tool_arguments, True)
    steps = {
        "known failure": driver.shell("./publish.sh"),
        "new failure": driver.shell("./deploy.sh"),
        "again": driver.shell("./deploy.sh"),
        "success": driver.shell("./deploy.sh --resync"),
        "held": driver.shell("./reset.sh"),
        "insisted": driver.shell("./reset.sh"),
        "read": driver.read_file(machine.project / "pool.ini"),
        "direct write": driver.write(vault / "direct.md", "x"),
        "other write": driver.write(machine.project / "migrations/1.sql", "x"),
        "damage": driver.shell(f"sh tidy.sh '{vault / 'old.md'}'"),
        "add by shell": driver.shell(
            "env > env.txt; echo 'by shell' | radar-hooks add Shell --kind dated"
        ),
        "search": driver.mcp("search", {"query": "Drucker", **own_arguments}),
        "add by tool": driver.mcp("add", {"title": "Tool", "text": "by tool", "kind": "dated"}),
    }
    first, *later = client.turns(NAS_PROMPT, list(steps.values()), driver.opening(vault))
    after = dict(zip(steps, later, strict=True))
    machine.settle()

    assert first.count(HIT) == 1
    assert (BRIEFING in first) == carries(host, "briefing")
    assert ("where-was-i" in first) == carries(host, "skills")
    assert "dev/publish.md" not in first
    assert ERROR in after["known failure"]
    assert ("- dev/publish.md:" in after["known failure"]) == carries(host, "failed command")
    assert REMINDER not in after["again"]
    assert (REMINDER in after["success"]) == carries(host, "reminder")
    assert ("is in the shared vault" in after["direct write"]) == carries(host, "guard")
    assert (vault / "direct.md").exists() != carries(host, "guard")
    assert (machine.project / "migrations/1.sql").exists()
    assert ("old.md lost 1 line" in after["damage"]) == carries(host, "check after write")
    assert "brlaser" in after["search"]

    assert (RULE in first) == carries(host, "standing rule")
    assert WARNING not in after["success"]
    assert (WARNING in after["held"]) == carries(host, "hold")
    assert ("all-reset" not in after["held"]) == carries(host, "hold")
    assert "all-reset" in after["insisted"]
    if carries(host, "hold"):
        assert (machine.project / "resets.txt").read_text() == "ran\n"
        assert machine.json("stats")["holds"] == {"given": 1, "repeated": 1, "avoided": 0}
    assert OF_READ_FILE not in after["insisted"]
    assert (OF_READ_FILE in after["read"]) == carries(host, "file's note")
    assert OF_WRITTEN_FILE not in after["direct write"]
    assert (OF_WRITTEN_FILE in after["other write"]) == carries(host, "file's note")

    signature = f"by: {host.wire.actor_name or host.name}"
    (by_shell,) = vault.glob("inbox/*shell*.md")
    (by_tool,) = vault.glob("inbox/*tool*.md")
    assert signature in by_tool.read_text()
    if carries(host, "signature"):
        assert signature in by_shell.read_text()
        variables = "\n" + (machine.project / "env.txt").read_text()
        assert any(f"\n{name}=" in variables for name in host.wire.shell_variables)
    if carries(host, "checkpoint"):
        chat = machine.json("resume")["points"][0]["chat"]
        assert chat["text"] == f"Asked: {NAS_PROMPT} Answered: done"
    if carries(host, "import traps"):
        assert failures_in_history(client) == ["./publish.sh", "./deploy.sh", "./deploy.sh"]
    assert client.offline(machine.cli, "import", "--traps").returncode == 0
    assert client.offline(machine.cli, "import").returncode == 0


def failures_in_history(client):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in client.env.items():
            patch.setenv(name, value)
        transcripts = past.transcripts(client.spec)
        steps = [step for path in transcripts for step in past.steps(client.spec, path)]
    return [step.command for step in steps if isinstance(step, past.Ran) and step.failed]


def test_what_install_granted_reads_a_note_and_writes_none(client, vault):
    driver = client.driver
    notes = {"a.md": "# A\nfirst-wombat\n", "b.md": "# B\nsecond-wombat\n"}
    lines = [f'Line {number:04} is "für" the wombat.\n' for number in range(1000)]
    notes["b.md"] += "".join(lines)
    first_page = paging.split(notes["b.md"])[0]
    write_notes(vault, notes)
    # Some hosts compare a path before they resolve it, and others afterwards.
    link = vault.with_name("link ä")
    link.symlink_to(vault)
    client.install(link)
    client.machine.run("config", "tools", "all")
    script = [
        driver.read(link, "a.md"),
        driver.mcp("read", {"note": "b.md"}),
        driver.mcp("append", {"note": "a.md", "text": "unasked"}),
        driver.mcp("move", {"note": "a.md", "destination": "old"}),
    ]
    last = client.requests("go", script, arguments=driver.default)[-1]
    assert "first-wombat" in last
    assert "second-wombat" in last
    assert last.count("the wombat.") >= first_page.count("the wombat.")  # the host cut nothing
    assert not (vault / "old").exists()
    assert ((vault / "a.md").read_text() == notes["a.md"]) == driver.asks_before_writing


def test_the_digest_has_every_tool_and_is_not_stopped_by_our_own_questions(client, vault):
    client.install(vault)
    client.machine.project = client.machine.state  # where the job starts its agent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(client.machine.home))
        if client.spec.headless_variables:
            client.env.update(client.spec.headless_variables(client.spec))
        arguments = client.spec.headless_arguments()
    script = [client.driver.mcp("set", {"note": "api", "key": "topics", "value": "wombat"})]
    client.turns("go", script, arguments=arguments)
    assert "wombat" in (vault / "dev/api.md").read_text()


def test_a_follow_up_gets_the_note_on_what_was_said(client, vault):
    if not carries(client.spec, "follow-up") or not client.driver.continuing:
        pytest.skip("this host gives no context, or cannot go on with a conversation")
    client.install(vault)
    answer = "The NAS export /srv/media is not mounted by NFS. Shall I look at /etc/fstab?"
    first = client.requests("hello", [answer], arguments=client.driver.default)[-1]
    assert HIT not in first
    (second,) = client.turns("same error again", arguments=client.driver.continuing)
    assert answer in second
    assert HIT in second


def test_doctor_drives_the_client_and_reaches_only_its_mock(client, vault):
    client.install(vault)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(client.machine.home))
        settings = SettingsFile(client.spec.mcp_file, comments=True, trailing_commas=True)
    assert settings.values
    for key, entries in client.driver.reaching(OTHER_PORT).items():
        settings.values.setdefault(key, {}).update(entries)
    for change in settings.changes():
        change.apply()
    doctor = [client.machine.cli, "doctor", "--client"]
    done = client.offline(sys.executable, "-c", BESIDE_ANOTHER_SERVER, *doctor)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{client.spec.title} sent " in done.stdout, done.stdout


def test_a_lost_vault_blocks_no_prompt(client, vault):
    """The arguments are those of the scheduled digest, which saves a launch."""
    client.install(vault)
    vault.rename(vault.with_name("away"))
    arguments = client.driver.default
    if carries(client.spec, "digest"):
        arguments = [word.format(server="radar") for word in client.spec.headless]
    (request,) = client.turns(NAS_PROMPT, arguments=arguments)
    assert NAS_PROMPT in request
    assert "nas-export.md" not in request


def test_a_removed_or_broken_package_blocks_nothing(client, vault, tmp_path):
    driver, machine = client.driver, client.machine
    python, packages = environment_of_its_own(tmp_path / "environment")
    machine.allow_time()
    install = [python, "-m", "radar_hooks", "install", "--vault", vault, "--host", client.name]
    subprocess.run(install, env=machine.env, cwd=machine.project, check=True)
    driver.after_install(client)
    driver.before_breaking(client)
    machine.settle()
    raised = tmp_path / "raised"
    broken = f"open({str(raised)!r}, 'w').close()\nraise RuntimeError('broken')\n"
    write_notes(packages, {"radar_hooks/__init__.py": broken})
    away = python.rename(python.with_name("away"))

    script = [
        driver.write(machine.project / "write-while-removed", "x"),
        driver.shell(f"touch shell-while-removed; mv '{away}' '{python}'"),
        driver.write(machine.project / "write-while-broken", "x"),
        driver.shell("touch shell-while-broken"),
    ]
    sent = client.turns(NAS_PROMPT, script)
    assert NAS_PROMPT in sent[0]
    assert "nas-export.md" not in sent[0]
    assert len(list(machine.project.glob("*-while-*"))) == len(script)
    assert raised.exists()


def environment_of_its_own(folder):
    """Return a Python that sees our packages, and the folder in which it looks first."""
    venv.create(folder, symlinks=True)
    packages = folder / "lib" / "python{}.{}".format(*sys.version_info) / "site-packages"
    ours = sysconfig.get_path("purelib")
    (packages / "ours.pth").write_text(f"import site; site.addsitedir({ours!r})\n")
    return folder / "bin" / "python", packages
