import importlib
import re

import pytest
from support.machine import REPOSITORY

from radar_hooks.core import lazy_re


def test_a_lazy_pattern_answers_as_a_compiled_one():
    pattern = lazy_re.compile("^(a+)$", re.IGNORECASE | re.MULTILINE)
    assert pattern.findall("aA\nb\na") == ["aA", "a"]
    assert pattern.sub(r"<\1>", "aA\nb") == "<aA>\nb"
    assert pattern.pattern == "^(a+)$"


def test_a_pattern_is_compiled_only_when_it_is_used():
    broken = lazy_re.compile("(")
    with pytest.raises(re.error):
        broken.match("")


def test_every_lazy_pattern_of_ours_compiles():
    found = []
    for path in (REPOSITORY / "radar_hooks").rglob("*.py"):
        if "lazy_re.compile" in path.read_text(encoding="utf-8"):
            name = ".".join(path.relative_to(REPOSITORY).with_suffix("").parts)
            values = vars(importlib.import_module(name)).values()
            found += [value for value in values if isinstance(value, lazy_re.LazyPattern)]
    assert found
    for pattern in found:
        assert isinstance(pattern.compiled, re.Pattern)
