import ntpath
from types import SimpleNamespace

import pytest

from radar_hooks.hooks.guard import (
    arguments,
    protected_paths,
    shell_effects,
    shell_script,
    shell_syntax,
)
from radar_hooks.vault.context import Context

HOME = r"C:\Users\Jo"


@pytest.fixture
def windows(monkeypatch):
    """The guard's modules with Windows' path rules, and no drive behind them."""
    paths = SimpleNamespace(**{**vars(ntpath), "realpath": ntpath.normpath})
    for module in (arguments, protected_paths, shell_effects, shell_script, shell_syntax):
        monkeypatch.setattr(module, "os", SimpleNamespace(path=paths, sep="\\"), raising=False)
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"), raising=False)


@pytest.mark.parametrize(
    ("root", "path", "expected"),
    [
        (r"\\nas\share\Notizen ä", r"\\NAS\Share\NOTIZEN Ä\dev\a.md", "dev/a.md"),
        (r"\\nas\share\Notizen ä", "//nas/share/Notizen ä/a.md", "a.md"),
        (r"\\nas\share\Notizen ä", r"\\?\UNC\nas\share\Notizen ä\a.md", "a.md"),
        (r"\\nas\share\Notizen ä", r"\\nas\other\Notizen ä\a.md", None),
        (r"\\nas\share", r"\\nas\share\dev\a.md", "dev/a.md"),
        (r"\\nas\share", r"\\nas\share2\a.md", None),
        ("N:\\", "n:/dev/a.md", "dev/a.md"),
        (r"C:\notes", r"\\?\C:\notes\a.md", "a.md"),
        (r"C:\notes", r"D:\notes\a.md", None),
        (r"C:\notes", r"C:\notes2\a.md", None),
    ],
)
def test_the_guard_knows_the_vault_by_any_windows_spelling(windows, root, path, expected):
    protected = protected_paths.ProtectedPaths(Context.of(root), HOME)
    assert [protected.relative(match) for match in protected.expand(path)] == [expected]


@pytest.mark.parametrize(
    "command",
    [
        r"'x' | Out-File -Encoding utf8 C:\Users\Jo\a.md",
        r"Set-Content -Value x -NoNewline $env:UserProfile\a.md",
        r'New-Item -ItemType File "${env:userprofile}\a.md"',
        r"$Note = 'C:\Users\Jo\a.md'; Add-Content $note x",
    ],
)
def test_powershell_is_read_by_its_own_rules(windows, command):
    effects = shell_script.effects_of(command, r"D:\work", {"USERPROFILE": HOME}, powershell=True)
    assert effects.written == [r"C:\Users\Jo\a.md"]
