import pytest

from radar_hooks.core.store import cache
from radar_hooks.core.store.cache import Cache


@pytest.fixture
def file(tmp_path):
    filled = Cache(str(tmp_path / "cache"))
    filled.put("a", [1], "kept")
    filled.put("b", [1], "")
    filled.save()
    return tmp_path / "cache"


def test_a_value_holds_as_long_as_its_stamp(file):
    known = Cache(str(file))
    assert known.get("a", [1], lambda: "new") == "kept"
    assert known.get("b", [1], lambda: "new") == ""
    assert known.get("a", [2], lambda: "new") == "new"


@pytest.mark.parametrize(("keep_unused", "left"), [(False, ["a"]), (True, ["a", "b"])])
def test_what_was_not_asked_for_or_had_no_answer_is_dropped(file, keep_unused, left):
    known = Cache(str(file))
    known.find("a", [1])
    known.get("c", [1], lambda: None)
    known.save(keep_unused)
    assert list(Cache(str(file)).entries()) == left


def test_any_damage_reads_as_empty(file):
    whole = file.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + b"~" + whole[at + 1 :]):
            file.write_bytes(damaged)
            assert Cache(str(file)).entries() == {}


def test_a_stamp_follows_its_file(file):
    before = cache.stamp_of(str(file))
    file.write_text("other")
    assert before != cache.stamp_of(str(file)) != cache.ABSENT == cache.stamp_of(str(file / "x"))
