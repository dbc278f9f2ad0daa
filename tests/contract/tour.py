"""One day's use that runs every command with --json, and notes exit codes and JSON keys."""

import json

from support.git import commit, git
from support.machine import write_notes

from contract import installed, served
from contract.outside import ALL_HOSTS, Service
from contract.promises import key_paths, promise, released

NOTES = {
    "infra/nas.md": "# NAS export\n\n/srv/media is mounted by NFS 4.1 through /etc/fstab.\n",
    "infra/smb.md": "# SMB share\n\nThe media folder is mounted by SMB. "
    "See [the export](nas.md) and [[lost]].\n",
    "infra/drucker.md": "# Drucker\n\nDer Drucker im Büro braucht den Treiber brlaser.\n",
    "infra/router.md": "# Router\n\nThe guest network's word is sesame-street.\n",
    "plans/backup.md": "---\ntype: draft\n---\n# Backup\n\nRestic runs every night.\n",
}


def make_repository(folder):
    commit(folder, {"login.py": "LIMIT = 3\n"}, "Add the login")
    git(folder, "remote", "add", "origin", "https://example.org/team/shop.git")


class Tour:
    def __init__(self, machine, vault):
        self.machine, self.vault = machine, vault
        self.answers = {}

    def run(self, command, *args, case="", stdin=""):
        """A step must succeed unless it names a case."""
        done = self.machine.run(*command.split(), *args, "--json", stdin=stdin, code=None)
        assert case or done.returncode == 0, f"{command}: {done.stdout}{done.stderr}"
        return self._note(command, case, done.returncode, done.stdout)

    def as_person(self, command, *args, stdin=None):
        shown = self.machine.as_person(*command.split(), *args, "--json", stdin=stdin)
        return self._note(command, "", 0, shown[shown.index("{") : shown.rindex("}") + 1])

    def _note(self, command, case, code, output):
        answer = json.loads(output or "{}")
        name = f"{command} ({case})" if case else command
        assert name not in self.answers
        self.answers[name] = promise([f"exit code {code}", *key_paths(answer)])
        return answer

    def set_up(self):
        write_notes(self.vault, NOTES)
        make_repository(self.machine.project)
        self.run("search", "nas", case="before install")
        self.run("config", "deadline_ms", 8000)
        self.run("config", case="all")
        self.run("install", "--vault", self.vault, *ALL_HOSTS)
        self.installed = installed.host_commands(self.machine)
        self.run("project add", ".", "--name", "shop")

    def write(self):
        cited = ["--kind", "dated", "--topic", "storage", "--cite", "infra/nas.md"]
        added = self.run(
            "add", "Media mount", *cited, stdin="The media server reads /srv/media by NFS."
        )
        self.run("append", "infra/nas.md", "--heading", "Log", stdin="Remounted after the update.")
        self.run("correct", "infra/drucker.md", "--reason", "It needs no driver now")
        self.run("set", "plans/backup.md", "status", "active")
        sha = self.run("read", "plans/backup.md")["sha256"]
        self.run(
            "revise",
            "plans/backup.md",
            "--expect-sha",
            sha,
            stdin="# Backup\n\nRestic runs hourly.\n",
        )
        versions = self.run("versions", "plans/backup.md")["versions"]
        self.run("restore", "plans/backup.md", versions[0]["id"])
        self.run("kind", case="list")
        self.run("kind", "durable", "infra/router.md")
        self.as_person("redact", "infra/router.md", stdin="sesame-street\n")
        self.run(
            "capture",
            "-",
            "--title",
            "On locks",
            stdin="# On locks\n\nNFS leases expire after 90 seconds.\n",
        )
        write_notes(self.vault, {"infra/nas.md": NOTES["infra/nas.md"].replace("4.1", "4.2")})
        self.run("index")
        self.run("stale")
        self.run("uses", "infra/nas.md")
        self.run("digest")
        self.run("topics")
        self.run("recheck", added["path"])
        self.run("recite", added["path"], "nas", "--to", "infra/nas.md")
        self.run("search", "media mounted", "--explain")
        self.run("inbox")

    def review(self):
        proposal = self.run(
            "supersede", "infra/smb.md", "--by", "infra/nas.md", "--reason", "NFS now"
        )
        conflict = self.run(
            "conflict", "infra/drucker.md", "infra/router.md", "--reason", "Which network?"
        )
        self.run("review")
        self.run("review accept", proposal["id"], case="by an agent")
        self.as_person("review accept", proposal["id"])
        self.as_person("review reject", conflict["id"])
        self.as_person("confirm", "infra/nas.md")
        self.run("move", "infra/nas.md", "storage/export.md")

    def hand_over(self):
        card = self.run(
            "board add", "Repair the mount", "--finding", "fstab is old", "--done-when", "it mounts"
        )["id"]
        self.run("board claim", card)
        self.run("board note", card, "It mounts by hand")
        lanes = self.run("board list")["lanes"]
        self.run("board release", card)
        self.run("board move", card, lanes[1])
        self.run("board done", card, "--result", "Mounted by UUID")
        self.run("checkpoint", "Login works", "--commit", "HEAD", "--next", "Add the logout")
        self.run("sync")
        self.run("resume", "--explain")
        self.run("project list")

    def look_after(self):
        self.run("janitor")
        self.run("report")
        self.run("unlock")
        self.machine.ask("how is /srv/media mounted on the NAS?")
        self.run("log")
        self.run("doctor", case="Codex does not trust the hooks yet")
        self.machine.run("config", "watchdog_url", "http://127.0.0.1:8471")  # only dry runs see it
        self.installed |= installed.schedule_commands(self.machine)
        self.machine.run("config", "watchdog_url", "")
        self.run("schedule install", "--scheduler", "cron", "--job", "index")
        self.run("schedule run", "index")
        self.run("schedule status")
        self.run("schedule remove")

    def use_later_commands(self):
        """The first release lacks these, so they are not in its recording."""
        for _ in range(3):
            self.machine.ask("which restic job runs every night for the backup?")
        self.run("stats")
        memory = self.machine.home / ".codex" / "memories" / "MEMORY.md"
        memory.parent.mkdir(parents=True, exist_ok=True)
        memory.write_text("The plotter needs A1 paper.")
        self.run("import", "--yes")
        self.run("import", "--traps", case="traps")
        self.run("mute", "plans/backup.md")
        self.run("mute", case="list")
        self.run("unmute", "plans/backup.md")
        self.run("move", "--update-links", "storage/export.md", "infra", case="with links")
        latest = self.run("review decided")["decisions"][0]
        self.as_person("review undo", latest["id"])
        team = write_notes(self.vault.with_name("team"), {"team.md": "# Team\n\nWe meet at ten.\n"})
        self.as_person("vault add", "team", team)
        self.run("vault list")
        self.as_person("vault remove", "team")

    def fail(self):
        self.run("read", "no-such-note", case="no such note")
        self.run(
            "revise",
            "plans/backup.md",
            "--expect-sha",
            "0" * 12,
            stdin="Late.",
            case="changed meanwhile",
        )
        self.run("add", "No kind", case="a required option is missing")
        self.run("no-such-command", case="unknown")
        away = self.vault.rename(self.vault.with_name("unmounted"))
        self.run("search", "media", case="the drive is gone")
        self.run("append", "infra/drucker.md", stdin="Toner changed.", case="the drive is gone")
        away.rename(self.vault)
        self.run("outbox")

    def use_service(self, service):
        self.run("token add", "desk")
        self.run("token list")
        self.run("token revoke", "desk")
        self.run("watchdog", "--url", service.url)
        self.run("login", service.url, stdin=service.token)
        self.run("logout")

    def take_down(self):
        self.run("project remove", "shop")
        self.machine.settle()
        self.run("uninstall")


def take(machine, vault, first_release=False):
    """Return each surface that the day has shown, by the name of its file in `released/`."""
    tour = Tour(machine, vault)
    tour.set_up()
    tour.write()
    tour.review()
    tour.hand_over()
    tour.look_after()
    if not first_release:
        tour.use_later_commands()
    machine.settle()
    tour.fail()
    with Service(machine) as service:
        tour.use_service(service)
        http = served.routes(service) | served.writes(service, vault, released("operations"))
    server = installed.mcp_servers(machine)["claude"]
    if not first_release:
        machine.run("config", "tools", "all")
    tools = served.tools(machine, [server["command"], *server["args"]])
    tour.take_down()
    return {"answers": tour.answers, "installed": tour.installed, "http": http, "tools": tools}
