import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.machine import NOTES, write_notes

from radar_hooks import hosts
from radar_hooks.hooks.guard import before_tool
from radar_hooks.hooks.guard.shell_script import effects_of
from radar_hooks.hooks.guard.shell_syntax import Scanner
from radar_hooks.vault.context import Context

pytestmark = pytest.mark.skipif(os.name == "nt", reason="POSIX shell commands and symlinks")
DENIED = r"""
echo x >> ~/notes/dev/api.md
echo x>"$HOME/notes/new.md" 2>&1
cd ~/notes/dev && printf x > api.md
cd ../notes; cat a | sudo tee -a dev/api.md
sed -i.bak 's/a/b/' ../notes/dev/api.md
perl -pi -e 's/a/b/' link/dev/api.md
rm -f link/dev/*
rm -rf ~/notes/infra
rm -rf ~
rm ~/notes/dev/{api,x}.md
mv ~/notes/dev/api.md /tmp/
cp local.md ~/notes/
cp -r docs ~/notes
cp -t ~/notes/dev local.md
V=~/notes; truncate -s0 ${V}/dev/api.md
for f in ~/notes/dev/*.md; do sed -i s/a/b/ "$f"; done
bash -lc 'echo x > ~/notes/x.md'
echo $(echo x > ~/notes/x.md)
echo x > ~/notes/$(date +%F).md
echo x > alias.md
echo x > ~/notes/.radar/vault.toml
dd if=x of=~/notes/x.MD
find ~/notes -name '*.md' -delete
radar-hooks search x > ~/notes/out.md
cp docs/* ~/notes/
cp -r d*s/* ~/notes/
rsync -a docs/ ~/notes/ --exclude .git
scp host:a.md ~/notes/
rsync --remove-source-files ~/notes/dev/api.md /tmp/
grep -rl keep ~/notes | xargs sed -i s/a/b/
grep -rl --include='*.md' keep ~ | sort | xargs -I{} perl -pi -e s/a/b/ {}
find ~/notes -name "*.md" | xargs rm
find ~/notes -type f -print0 | xargs -0 grep -l x | xargs -n 1 rm
ls ~/notes/dev/*.md | xargs rm
for f in x.md ~/notes/a.md; do rm $f; done
for d in /tmp ~/notes; do while true; do :; done; for f in a.png a.md; do rm $d/$f; done; done
bash -o pipefail -c "echo x > ~/notes/a.md"
bash -euo pipefail <<< "rm ~/notes/a.md"
find -L link -name "*.md" -delete
find ~ \( -name '*.pyc' -o -name 'api.*' \) -delete
find ~ -type d -name infra -exec rm -rf {} +
find ~/notes -name "*.md" -exec mv {} /tmp \;
perl -0777pi -e s/a/b/ ~/notes/dev/api.md
echo x > "$(pwd)/link/a.md"
(cd /tmp); echo x > `pwd`/link/a.md
"""
PASSED = r"""
cat ~/notes/dev/api.md > /tmp/out.md
grep -r '>' ~/notes 2>/dev/null | tee found.md
sed -n 1,5p ~/notes/dev/api.md
echo "> ~/notes/x.md"; echo 'rm ~/notes/x.md' # > ~/notes/x.md
cp ~/notes/dev/api.md .
cp pic.png ~/notes/dev/
echo x > ~/notes/.obsidian/x.md
echo x > ~/notes-other/x.md
(cd ~/notes && ls); echo x > local.md
cd ~/notes && git mv dev/api.md x.md && git commit -m 'rm x.md'
echo x | radar-hooks append ~/notes/dev/api.md
rm link alias.md; rm -rf docs build/*
echo x > $UNSET/x.md
find ~/notes -name '*.tmp' -delete
find ~ -name "core.*" -delete
find ~ -type d -name "pytest-*" -exec rm -rf {} +
find ~ -size +1G -delete
find ~ -maxdepth 1 -name '*.md' -delete
find ~ -name notes -prune -o -name '*.md' -print | xargs rm
find ~/notes -name '*.md' -exec cp {} /tmp \;
find ~/notes -name '*.md' | xargs grep x
find ~/notes | grep png | xargs rm
find link -name '*.md' -delete
grep -rl --include='*.py' x ~/notes | xargs sed -i s/a/b/
grep -rl x ~ | xargs sed -i s/a/b/
ls ~/notes | xargs rm
ls ~/notes/dev/*.md || xargs rm
cp *.png ~/notes/
command -v rm ~/notes/dev/api.md
cd ~/notes; scp dev/api.md host:/tmp/a.md
cd ~/notes; rsync -av ./ host:/backup/
cd ~/notes; find . -type d -empty -delete
cd ~/notes; sed -i -e s/x/y/ -e s/a/b.md /tmp/x
cd ~/notes; [[ a.md > b.md ]]
rsync -an docs/ ~/notes/
rsync -a --exclude '*.md' docs/ ~/notes/
"""


@pytest.fixture
def judge(tmp_path):
    vault = write_notes(tmp_path / "notes", {**NOTES, ".radar/vault.toml": ""})
    project = write_notes(tmp_path / "project", {"local.md": "", "docs/a.md": "", "pic.png": ""})
    (project / "link").symlink_to(vault)
    (project / "alias.md").symlink_to(vault / "dev/api.md")

    def reason(tool="Bash", **given):
        event = hosts.find("claude").parse(
            {"cwd": str(project), "tool_name": tool, "tool_input": given}
        )
        context = Context.of(vault)
        # The process has another HOME, so a guard that read its own environment would fail here.
        job = {"environment": {"HOME": str(tmp_path)}, "probe": True}
        return before_tool.handle(context, event, job).get("deny")

    return reason


@pytest.mark.parametrize("command", DENIED.strip().split("\n"))
def test_commands_that_change_notes_are_denied(judge, command):
    assert judge(command=command)


@pytest.mark.parametrize("command", PASSED.strip().split("\n"))
def test_other_commands_pass(judge, command):
    assert not judge(command=command)


def test_here_documents_are_text(judge):
    document = "<<'END'\nrm ~/notes/dev/api.md\nit's > ~/notes/x.md\nEND\n"
    assert not judge(command=f"radar-hooks add T --kind dated {document}")
    assert judge(command=f"cat {document}rm ~/notes/dev/api.md")


@pytest.mark.parametrize(
    "form", ["cat > a.txt <<E\n{}\nE", "echo '{}' > a.txt", 'echo "{}" > a.txt', "# {}"]
)
def test_a_long_text_hides_nothing_after_it(judge, form):
    long_command = form.format("an ordinary line; rm ~/notes/dev/api.md " * 25_000)
    assert not judge(command=long_command)
    assert judge(command=f"{long_command}\ncp a.txt ~/notes/dev/api.md")


def test_a_note_named_late_in_a_long_script_is_watched():
    script = "python - <<E\n" + "print(1)\n" * 20_000 + "open('late.md', 'w')\nE"
    assert "/cwd/late.md" in effects_of(script, "/cwd", {}).named


def test_the_vaults_settings_are_left_to_a_person(judge, tmp_path):
    advice = judge("Edit", file_path=f"{tmp_path}/notes/.radar/vault.toml")
    assert "Ask the person" in advice
    assert " config" not in advice


def test_commands_over_several_lines(judge):
    assert judge(command="cd ~\nrm notes/dev/api.md")
    assert judge(command="ls ~/notes/dev/*.md |\n  xargs rm")
    for start, denied in [
        ("bash <<EOF", True),
        ("cat <<EOF | sh", True),
        ("bash run.sh <<EOF", False),
    ]:
        assert bool(judge(command=f"{start}\necho x > ~/notes/a.md\nEOF\nls")) == denied


def test_file_tools_get_the_command_to_use_instead(judge, tmp_path):
    assert "radar-hooks append dev/api.md" in judge(
        "Edit", file_path=f"{tmp_path}/project/link/dev/api.md"
    )
    assert 'radar-hooks add "TITLE"' in judge("Write", file_path=f"{tmp_path}/notes/new.md")
    assert judge("PowerShell", command="Set-Content -Value x -Path $env:HOME/notes/new.md")
    assert not judge("Write", file_path=f"{tmp_path}/notes/pic.svg")
    assert not judge("Read", file_path=f"{tmp_path}/notes/dev/api.md")


@pytest.mark.parametrize("folder", ["infra", "./infra", "/infra/", "~/notes/infra"])
def test_a_setting_narrows_the_guard(judge, tmp_path, folder):
    (tmp_path / "notes/.radar/vault.toml").write_text(f'guard = ["{folder}"]')
    assert judge(command="rm ~/notes/infra/drucker.md")
    assert not judge(command="rm ~/notes/dev/api.md")


WORDS = ["find ", "xargs ", "-exec ", "for a in b c;", "done", "grep -l ", "rsync ", "sh "]


@given(
    st.lists(
        st.sampled_from(
            [*WORDS, *"<>|&;()'\"`$\\{}~ \n=#", "rm", "cd", "cp", "<<", "$(", "a.md", "bash -c"]
        )
    )
)
def test_any_text_is_scanned_to_its_end(pieces):
    text = "".join(pieces)
    effects_of(text, "/cwd", {})  # must not raise
    scanner = Scanner(text, {}, "/home")
    assert len(list(scanner)) <= len(text)
    assert scanner.position == len(text)


@pytest.mark.slow
def test_the_guard_fails_open_on_a_stalled_drive(fresh_machine, vault, drives):
    drive = drives.mount(vault)
    fresh_machine.install(drive.path)
    write = {"tool_name": "Write", "tool_input": {"file_path": f"{drive.path}/x.md"}}
    assert (
        json.loads(fresh_machine.hook("PreToolUse", **write).stdout)["hookSpecificOutput"][
            "permissionDecision"
        ]
        == "deny"
    )
    fresh_machine.run("config", "deadline_ms", 500)
    drive.set("stall")
    done = fresh_machine.hook("PreToolUse", **write)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    drive.set("stall", False)
