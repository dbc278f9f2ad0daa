"""What the helper and its clients tell each other. Hooks import this for the type checker only."""

from typing import TypedDict


class Address(TypedDict, total=False):
    """The contents of address.json. It has a `socket`, or on Windows a `port`."""

    pid: int
    stamp: str
    token: str
    greeting: str
    socket: str
    port: int


class Request(TypedDict):
    token: str
    root: str
    text: str
    wait: float


class Answer(TypedDict, total=False):
    # The text hash, the similarity and the closest piece of each section, closest first.
    sections: list[tuple[int, float, int]]
    mean: float  # the similarity of an average section
    problem: str  # why there are no sections
    total: int  # sections in the index
    missing: int  # those that have no vectors yet
    busy: bool
