"""Regular expressions that are compiled when they are first used.

A command imports well over a hundred patterns and uses few of them. Compiling them all takes
about as long as starting Python.
"""

import gc
import re
from functools import cached_property
from typing import cast


class LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self._pattern = pattern
        self._flags = flags

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self._pattern, self._flags)

    def __getattr__(self, name: str) -> object:
        value = getattr(self.compiled, name)
        setattr(self, name, value)  # the next use does not come through here
        return value


def compile(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Call the result's own methods: functions such as `re.sub` do not take it for a pattern."""
    return cast("re.Pattern[str]", LazyPattern(pattern, flags))


def compile_all() -> None:
    """This is for a process that forks often, whose children would each compile them anew."""
    for thing in gc.get_objects():
        if type(thing) is LazyPattern:
            _ = thing.compiled
