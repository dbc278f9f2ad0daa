import builtins
import shutil
import sys
import threading

import pytest

from radar_hooks.bundle import Bundle

TOY = {
    "__init__.py": "NAME = 'toy'\n",
    "deep/__init__.py": "",
    "deep/leaf.py": "VALUE = 1\n",
    "part.py": "from toy import NAME\nfrom toy.deep import leaf\nVALUE = leaf.VALUE\n",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run code as a hook would. Return its names, and the modules that came from the bundle."""
    (tmp_path / "a/toy/deep").mkdir(parents=True)
    for name, code in TOY.items():
        (tmp_path / "a/toy" / name).write_text(code)

    def run(code="import toy.part", folder="a", **names):
        with monkeypatch.context() as patch:
            patch.syspath_prepend(tmp_path / folder)
            bundle = Bundle(str(tmp_path / folder / "bundle"), package="toy")
            try:
                exec(code, names)
            finally:
                bundle.close()
                ours = [name for name in sys.modules if name.partition(".")[0] == "toy"]
                modules = [sys.modules.pop(name) for name in ours]
        assert all(module.__file__.startswith(str(tmp_path / folder)) for module in modules)
        return names, {module.__name__ for module in modules if module.__spec__ is None}

    return run


def test_the_bundle_serves_a_module_until_it_changes(run, tmp_path):
    usual = builtins.__import__
    everything = {"toy", "toy.part", "toy.deep", "toy.deep.leaf"}
    assert [run()[1], run()[1]] == [set(), everything]
    (tmp_path / "a/toy/deep/leaf.py").write_text("VALUE = 22\n")
    for bundled in (everything - {"toy.deep.leaf"}, everything):
        names, found = run()
        assert (names["toy"].part.VALUE, found) == (22, bundled)
    assert builtins.__import__ is usual


@pytest.mark.parametrize(
    "code",
    [
        "import toy.deep.leaf\nvalue = toy.deep.leaf.VALUE",
        "import toy.deep.leaf as leaf\nvalue = leaf.VALUE",
        "from toy.deep.leaf import VALUE as value",
        "from toy import NAME, part\nvalue = part.VALUE",
    ],
)
def test_each_form_of_import_gives_the_same_from_the_bundle(run, code):
    assert run(code)[0]["value"] == 1
    names, bundled = run(code)
    assert names["value"] == 1
    assert "toy.deep.leaf" in bundled


def test_a_module_that_is_missing_or_fails_raises_each_time(run, tmp_path):
    (tmp_path / "a/toy/moody.py").write_text("import sys\nVALUE = 1 / len(sys.argv)\n")
    run("from toy import moody, part")
    (tmp_path / "a/toy/part.py").unlink()
    code = """
with pytest.raises(ModuleNotFoundError):
    import toy.part
with pytest.raises(ImportError):
    from toy import part
with pytest.MonkeyPatch.context() as patch:
    patch.setattr(sys, "argv", [])
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            from toy import moody
from toy import moody
"""
    assert "toy.moody" in run(code, pytest=pytest, sys=sys)[1]


def test_a_second_thread_waits_for_a_module_that_is_half_run(run, tmp_path):
    (tmp_path / "a/toy/slow.py").write_text("import toy\ntoy.meanwhile()\nVALUE = 1\n")
    run("import toy\ntoy.meanwhile = int\nimport toy.slow")
    seen = []
    thread = threading.Thread(target=exec, args=("from toy.slow import VALUE", found := {}))

    def meanwhile():
        thread.start()
        thread.join(0.05)  # time to get at the half module, if nothing held it back
        seen.append(thread.is_alive())

    code = "import toy\ntoy.meanwhile = meanwhile\nimport toy.slow\nthread.join()"
    assert "toy.slow" in run(code, meanwhile=meanwhile, thread=thread)[1]
    assert (seen, found["VALUE"]) == ([True], 1)


def test_a_damaged_or_copied_bundle_is_not_used(run, tmp_path):
    run()
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    assert run(folder="b")[1] == set()
    bundle = tmp_path / "a/bundle"
    bundle.write_bytes(bundle.read_bytes().replace(b"VALUE", b"OTHER"))
    assert run()[1] == set()
