import importlib
import shutil
import sys

import pytest

from radar_hooks.runtime.bundle import Bundle


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import toy.part as a hook would. Return its value, and whether it came from the bundle."""
    (tmp_path / "a/toy").mkdir(parents=True)
    (tmp_path / "a/toy/__init__.py").touch()
    (tmp_path / "a/toy/part.py").write_text("VALUE = 1\n")

    def run(folder="a"):
        bundle = Bundle(str(tmp_path / folder / "bundle"), package="toy")
        with monkeypatch.context() as patch:
            patch.syspath_prepend(tmp_path / folder)
            patch.setattr(sys, "meta_path", [bundle, *sys.meta_path])
            part = importlib.import_module("toy.part")
            bundle.save()
        del sys.modules["toy"], sys.modules["toy.part"]
        assert part.__file__ == str(tmp_path / folder / "toy/part.py")
        return part.VALUE, part.__loader__ is bundle

    return run


def test_the_bundle_serves_a_module_until_it_changes(load, tmp_path):
    assert [load(), load()] == [(1, False), (1, True)]
    (tmp_path / "a/toy/part.py").write_text("VALUE = 22\n")
    assert [load(), load()] == [(22, False), (22, True)]


def test_a_damaged_or_copied_bundle_is_not_used(load, tmp_path):
    load()
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    assert load("b") == (1, False)
    bundle = tmp_path / "a/bundle"
    bundle.write_bytes(bundle.read_bytes().replace(b"VALUE", b"OTHER"))
    assert load() == (1, False)
