#!/bin/sh
# Install radar-hooks into an environment of its own and set this machine up.
# Usage: ./install.sh [VAULT] [--semantic] [--capture] [options of `radar-hooks install`]
# --semantic adds recall by meaning, and --capture reads saved web pages. An upgrade keeps both.
set -eu
source_dir=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
env_dir=${XDG_DATA_HOME:-$HOME/.local/share}/radar-hooks/env
. "$source_dir/scripts/environment.sh"

# This option is the script's own: `install` has nothing to set up for it.
capture=
for word; do
    shift
    if [ "$word" = --capture ]; then capture=yes; else set -- "$@" "$word"; fi
done

case ${1:-} in
-h | --help)
    sed -n '2,4s/^# //p' "$0"
    exit 0
    ;;
"" | -*)
    # A repeat run is an upgrade, and keeps the vault in use.
    if [ -z "${RADAR_VAULT:-}" ] && [ ! -f "${XDG_CONFIG_HOME:-$HOME/.config}/radar-hooks/config.json" ]; then
        set -- --vault "$HOME/radar-notes" --create "$@"
    fi
    ;;
*) set -- --vault "$@" ;;
esac

# It looks for the folder, since the environment's Python may no longer start.
has_package() {
    ls -d "$env_dir"/lib/python*/site-packages/"$1" >/dev/null 2>&1
}

echo "Installing radar-hooks into $env_dir"
plain=
with_meaning='[semantic]'
if [ -n "$capture" ] || has_package trafilatura; then
    plain='[capture]'
    with_meaning='[capture,semantic]'
fi
case " $* " in
*" --no-semantic "*) extra= ;;
*" --semantic "* | *" --model"[\ =]*) extra=$with_meaning ;;
*) if has_package onnxruntime; then extra=$with_meaning; else extra=; fi ;;
esac
make_environment "$env_dir"
if [ -z "$extra" ]; then
    install_into "$env_dir" "$source_dir$plain"
elif ! install_into "$env_dir" "$source_dir$extra"; then
    install_into "$env_dir" "$source_dir$plain"
    if ! has_package onnxruntime; then
        echo "Recall by meaning stays off: its packages cannot be installed for $("$env_dir/bin/python" -V)." >&2
        echo "Most often onnxruntime has no wheel for it yet. Plain recall is installed instead." >&2
        skip=
        for word; do
            shift
            case $skip$word in
            --semantic | --model=*) ;;
            --model) skip=value: ;;
            value:*) skip= ;;
            *) set -- "$@" "$word" ;;
            esac
        done
        set -- "$@" --no-semantic
    fi
fi

write_launcher "$env_dir"
link=$HOME/.local/bin/radar-hooks
mkdir -p "$HOME/.local/bin"
if [ -L "$link" ] || [ ! -e "$link" ]; then
    ln -sf "$env_dir/launcher" "$link"
fi
case :$PATH: in
*:"$HOME/.local/bin":*) ;;
*) echo "To call radar-hooks by name, add $HOME/.local/bin to your PATH." ;;
esac
exec "$env_dir/bin/radar-hooks" install "$@"
