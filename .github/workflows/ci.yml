name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # On Ubuntu, .ci/run leaves this out.
  drives:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Write on kernel NFS and SMB mounts
        run: |
          apt-get update -qq
          apt-get install -y -qq python3-venv
          python3 -m venv .venv
          .venv/bin/pip install --quiet . packaging
          benchmarks/drives/run benchmarks/drives/check.py

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: "24"

      - name: Lint and test, with the real clients and FUSE
        if: runner.os == 'Linux'
        run: |
          # Ubuntu restricts the namespaces in which the client tests run offline.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 || true
          .ci/run

      - name: Test
        if: runner.os != 'Linux'
        shell: bash
        run: |
          # The tests look for the radar-hooks command beside the interpreter, as in a virtual environment.
          python -m venv .venv
          python=.venv/bin/python
          [ "$RUNNER_OS" != Windows ] || python=.venv/Scripts/python
          "$python" -m pip install --quiet --editable '.[test]'
          "$python" -m pytest -n auto
        env:
          PYTHONUTF8: "1" # for the tests' own reading of notes; the product's processes do not inherit it

      - name: Install with Windows PowerShell 5.1
        if: runner.os == 'Windows' && !cancelled()
        shell: powershell
        run: .\install.ps1 --host claude
