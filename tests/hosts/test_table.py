"""What the docs and CI say of the hosts follows from their specs."""

import host_table
import pytest
from support.clients import package_of

from radar_hooks import hosts


def test_the_table_in_the_docs_is_up_to_date():
    page = host_table.PAGE.read_text(encoding="utf-8")
    assert page == host_table.with_table(page), "Run `.venv/bin/python scripts/host_table.py`."


@pytest.mark.parametrize("name", hosts.NAMES)
def test_ci_installs_the_version_that_the_spec_names(name):
    assert package_of(name).rpartition("@")[2] == hosts.load(name).tried_version
