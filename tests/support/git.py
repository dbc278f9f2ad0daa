import subprocess

from support.machine import write_notes


def git(folder, *args):
    identity = [
        "-c",
        "user.name=t",
        "-c",
        "user.email=t@example.org",
        "-c",
        "init.defaultBranch=main",
    ]
    return subprocess.run(
        ["git", *identity, *map(str, args)], cwd=folder, check=True, capture_output=True, text=True
    ).stdout.strip()


def commit(folder, files, message="change"):
    if not (folder / ".git").exists():
        folder.mkdir(exist_ok=True)
        git(folder, "init")
    write_notes(folder, files)
    git(folder, "add", "-A")
    git(folder, "commit", "-m", message)
    return git(folder, "rev-parse", "HEAD")
