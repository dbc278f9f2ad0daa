# shellcheck shell=sh
# Shared by install.sh, test.sh and .ci/run: a virtual environment, through uv where there is one.

make_environment() {
    # After an upgrade of Python, the interpreter is gone or looks for its packages in another folder.
    "$1/bin/python" -c 'import os, sysconfig; os.stat(sysconfig.get_path("purelib"))' 2>/dev/null && return
    for python in python3 python3.14 python3.13 python3.12 python3.11 python ''; do
        [ -n "$python" ] && "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
    done
    if command -v uv >/dev/null 2>&1; then
        rm -rf "$1"
        uv venv --quiet --python "$(command -v "$python" || echo '>=3.11')" "$1"
    elif [ -z "$python" ]; then
        echo "radar-hooks needs Python 3.11 or newer, and none is on the PATH." >&2
        exit 1
    elif ! "$python" -m venv --clear "$1"; then
        rm -rf "$1"
        echo "Python cannot make a virtual environment. On Debian and Ubuntu, install python3-venv." >&2
        exit 1
    fi
}

install_into() {
    target=$1/bin/python
    shift
    if command -v uv >/dev/null 2>&1; then
        uv pip install --quiet --compile-bytecode --python "$target" --reinstall-package radar-hooks "$@"
    else
        "$target" -m pip --version >/dev/null 2>&1 || "$target" -m ensurepip >/dev/null
        "$target" -m pip install --quiet --disable-pip-version-check "$@"
    fi
}

# The command that people call. It is a shell script, so that it can still speak when Python cannot.
write_launcher() {
    {
        echo '#!/bin/sh'
        printf "python='%s'\n" "$(printf %s "$1/bin/python" | sed "s/'/'\\\\''/g")"
        cat <<'END'
broken="radar-hooks cannot start, and its hooks do nothing: its Python was upgraded or removed.
Run install.sh from a checkout of radar-hooks again. Your notes and settings are kept."
[ -x "$python" ] || { echo "$broken" >&2; exit 1; }
exec "$python" -P -c '
import sys
broken = sys.argv.pop(1)
try:
    from radar_hooks.entry import main
except ImportError:
    sys.exit(broken)
main()' "$broken" "$@"
END
    } >"$1/launcher"
    chmod +x "$1/launcher"
}
