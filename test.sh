#!/bin/sh
# Set up .venv and run the tests. Arguments go to pytest.
set -eu
cd -- "$(dirname -- "$0")"
. scripts/environment.sh
make_environment .venv
install_into .venv --editable '.[test]'
exec .venv/bin/python -m pytest -n auto "$@"
