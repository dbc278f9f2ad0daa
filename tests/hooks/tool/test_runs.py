"""Which calls meet a note's trigger, whether it is declared or guessed."""

import json
import random

import pytest

from radar_hooks.hooks.tool import triggered
from radar_hooks.index.triggers import preparing, when
from radar_hooks.vault.markdown.note import Note


def meets(text, command, trigger=None):
    header = f"---\nwhen: {json.dumps([trigger])}\n---\n" if trigger else ""
    triggers = preparing.triggers(Note("a.md", (header + text).encode()), {})
    event = {"cwd": "/p", "command": command, "powershell": False, "paths": [], "read_paths": []}
    call = triggered._Call(event, {"HOME": "/h", "USERPROFILE": "/h"}, with_files=True)
    with_clue = [one for one in triggers if one["clue"] in command.lower()]
    found = call.matches({"path": "a.md", "facts": {"_triggers": with_clue}})
    return {"run" if is_run else "file" for _, is_run in found}


@pytest.mark.parametrize(
    ("trigger", "command"),
    [
        ("docker compose down -v", "cd a && X=1 sudo -E docker-compose -f b.yml down --volumes"),
        ("alembic downgrade", "uv run --with x python -m alembic downgrade -1 | tail"),
        ("uv run alembic downgrade", ".venv/bin/alembic downgrade base"),
        ("zpool scrub", "ssh -p 22 nas 'cd /; sudo zpool scrub tank'"),
        ("redis-cli flushall", "docker compose exec -T cache sh -c 'redis-cli FLUSHALL'"),
        ("rails db:drop", "kubectl -n a exec web -- bundle exec rails db:drop"),
        ("./deploy.sh", "bash -x scripts/deploy.sh prod"),
        ("deploy.sh", "source ./deploy.sh"),
        ("python manage.py flush", "./manage.py flush"),
        ("terraform apply", 'T=terraform; echo "$($T -chdir=a apply)"'),
        ("git push --force", "git -C web push -uf origin"),
        ("rm -rf uploads", "rm -f -R tmp ./public/uploads/"),
        ("helm uninstall <name>", "helm uninstall web"),
        ("kubectl delete ns prod-*", "kubectl delete ns prod-eu"),
        ("sudo systemctl restart nginx", "systemctl restart nginx.service"),
        ("curl | sh", "curl -s a | sh"),
        ("ssh nas", "ssh me@nas uptime"),
        ("ssh nas reboot", "ssh me@nas sudo reboot"),
        ("apt upgrade", "ssh gw <<EOF\nsudo apt upgrade\nEOF"),
        ("prisma migrate reset", "pnpm prisma migrate reset"),
        ("prisma migrate reset", "npx prisma@5 migrate reset"),
        ("npm run deploy", "yarn deploy"),
        ("alembic downgrade", "docker run --rm -v a:b image alembic downgrade"),
        ("go test ./...", "go test -race ./..."),
        ("terraform apply *", "terraform apply"),
        ("scripts/prod-*.sh", "bash scripts/prod-eu.sh"),
        ("npm run deploy", "npm run deploy -- --prod"),
    ],
)
def test_a_command_is_known_however_it_is_started(trigger, command):
    assert meets("Careful.", command, trigger) == {"run"}


@pytest.mark.parametrize(
    ("trigger", "command"),
    [
        ("docker compose down -v", "docker compose down"),
        ("make reset", "grep 'make reset' a; echo make reset; git commit -m 'make reset'"),
        ("make reset", "cat > a <<EOF\nmake reset\nEOF"),
        ("make reset", "make -n reset # make reset"),
        ("git push", "git stash push"),
        ("terraform apply", "terraform apply -help"),
        ("npm install", "pnpm install"),
        ("git push --force", "git push --force-with-lease"),
        ("npm publish", "npm publish --dry-run; npm publish --help"),
        ("./deploy.sh", "cat deploy.sh; chmod +x deploy.sh; bash -n deploy.sh"),
        ("web/deploy.sh", "api/deploy.sh"),
        ("sudo pip install", "pip install a"),
        ("ENV=prod make seed", "ENV=dev make seed"),
        ("curl | sh", "curl a"),
        ("ssh nas reboot", "ssh pi reboot"),
        ("rm -rf /", "rm -rf /tmp/a"),
        ("config/db.yml", "grep config/db.yml a; ls config/db.yml; cat myconfig/db.yml"),
        ("/etc/hosts", "cat a/etc/hosts"),
    ],
)
def test_a_mention_or_another_command_is_let_be(trigger, command):
    assert meets("Careful.", command, trigger) == set()


@pytest.mark.parametrize(
    ("trigger", "command"),
    [
        ("db/**/*.sql", "head db/a/b/1.sql"),
        ("db/migrations/", "echo a >> db/migrations/1.sql"),
        ("~/.ssh/config", "grep -n Host ~/.ssh/config"),
        ("app/[id].tsx", "cp a 'app/[id].tsx'"),
        ("My Notes/Über.txt", "rm 'my notes/über.txt'"),
        (".env", "source .env"),
        ("/etc/exports", "ssh nas 'sudo sed -i s/a/b/ /etc/exports'"),
        ("$HOME/.config/<app>.toml", "cat ~/.config/a.toml"),
    ],
)
def test_the_shell_reads_and_changes_files(trigger, command):
    assert meets("Careful.", command, trigger) == {"file"}


@pytest.mark.parametrize(
    ("text", "harmful", "safe"),
    [
        ("Always pass `--keep` to `bin/sync.py`.", "python bin/sync.py", "bin/sync.py --keep"),
        ("`npm publish` without `--tag next` is bad.", "npm publish", "npm publish --tag next"),
        ("Avoid `./seed.sh`. Set `MAIL=off` first.", "./seed.sh", "export MAIL=off; ./seed.sh"),
        (
            "Never `tf apply`. Pass `-target=a`.",
            "tf apply; tf apply -target=a",
            "tf apply -target a",
        ),
        ("Do not run `tf apply` with `-auto-approve`.", "tf apply -auto-approve", "tf apply"),
        ("Vor `db up` erst `./dump.sh` nehmen.", "db up; ./dump.sh", "./dump.sh && db up"),
        ("`dc down -v` löscht alles. Nimm `dc down`.", "dc down; dc down -v", "dc down"),
        ("`ufw enable` ist tabu. Vorher `ufw allow`.", "ufw enable", "ufw allow 22 && ufw enable"),
        ("Use `pnpm add` instead of `npm install`.", "npm install a", "pnpm add a"),
        ("Never `git gc`, `git prune` or `git repack`.", "git repack", "git fsck"),
        ("Do not run:\n\n```sh\n$ zfs destroy <pool>\n```\n", "zfs destroy a", "zfs list"),
        ("Never run ./rotate.sh twice.", "sh rotate.sh", "less rotate.sh"),
        ("Never `python app.py`. Use `uv run app.py`.", "python app.py", "uv run app.py"),
    ],
)
def test_a_short_warning_holds_the_harm_and_not_its_remedy(text, harmful, safe):
    assert meets(text, harmful) == {"run"}
    assert meets(text, safe) == set()


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("The option `--delete` takes the scans along.", "rsync --delete a b"),
        ("With `--delete` it wipes the scans.", "rsync --delete a b"),
        ("If you run `rsync --delete`, sorry.", "rsync --delete a b"),
        ("Pass `--port=1`.", "rsync --port=2 a b"),
    ],
)
def test_what_a_note_does_not_advise_is_no_remedy(text, command):
    assert meets(text, command, "rsync") == {"run"}


def test_a_script_that_must_not_be_edited_may_be_run():
    assert meets("Never edit `./build.sh`.", "./build.sh") == set()
    assert meets("Never edit `./build.sh`.", "cat build.sh") == {"file"}


@pytest.mark.parametrize(
    "text",
    [
        "Run `make docs` to build the manual.",
        "Don't forget `make docs`.",
        "Never `git add` blindly. Do not edit `README.md` or `*.py`. Avoid `sudo` and `docker`.",
        "The `df` utility shows space. Use `df` with `-h`.",
        "`git rev-parse HEAD` is handy. It gives a hash instead of a name.",
        "The old job deletes `data/uploads/`.",
        "Never call `close()` twice, and avoid `x = y`. Avoid `get/2`.",
        "Never run `make reset`. " + "More words. " * 100,
        "<!-- Never run `make reset`. -->",
    ],
)
def test_nothing_is_guessed_where_a_note_is_not_specific(text):
    assert when.of(Note("a.md", text.encode())).entries == []


def test_no_text_or_command_breaks_the_matching():
    pieces = (
        "never use with ` ` `` ``` \n . , -v --x=1 ssh sudo uv run a/b * $( ' \0 | sh -c <a> X=1"
    )
    chance = random.Random(1)

    def some(most):
        return " ".join(chance.choices(pieces.split(" "), k=chance.randint(1, most)))

    for _ in range(500):
        text = some(30).replace("\0", "")
        assert meets(text, some(8), chance.choice([None, some(3)])) <= {"run", "file"}
