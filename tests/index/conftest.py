import pytest
from support.searching import Searcher


@pytest.fixture
def searcher(vault):
    return Searcher(vault)
