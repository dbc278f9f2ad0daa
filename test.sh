#!/bin/sh
# Set up .venv and run the quick tests. Arguments go to pytest; -m "" runs the slow ones too.
set -eu
cd -- "$(dirname -- "$0")"
. scripts/environment.sh
make_environment .venv
install_into .venv --editable '.[test]'
unset PYTHONDONTWRITEBYTECODE # or each worker would compile all tests anew
exec .venv/bin/python -m pytest -n auto --dist worksteal -m "not slow and not network and not clients" "$@"
