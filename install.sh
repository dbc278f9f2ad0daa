#!/bin/sh
# Install radar-hooks into an environment of its own and set this machine up.
# Usage: ./install.sh [VAULT] [options of `radar-hooks install`]
set -eu
source_dir=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
env_dir=${XDG_DATA_HOME:-$HOME/.local/share}/radar-hooks/env
. "$source_dir/scripts/environment.sh"

case ${1:-} in
-h | --help)
    sed -n '2,3s/^# //p' "$0"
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

echo "Installing radar-hooks into $env_dir"
make_environment "$env_dir"
case " $* " in
*" --no-semantic "*) extra= ;;
*" --semantic "* | *" --model"[\ =]*) extra='[semantic]' ;;
*) extra=$("$env_dir/bin/python" -c 'import importlib.util as u; assert u.find_spec("onnxruntime"); print("[semantic]")' 2>/dev/null) || extra= ;;
esac
install_into "$env_dir" "$source_dir$extra"

link=$HOME/.local/bin/radar-hooks
mkdir -p "$HOME/.local/bin"
if [ -L "$link" ] || [ ! -e "$link" ]; then
    ln -sf "$env_dir/bin/radar-hooks" "$link"
fi
case :$PATH: in
*:"$HOME/.local/bin":*) ;;
*) echo "To call radar-hooks by name, add $HOME/.local/bin to your PATH." ;;
esac
exec "$env_dir/bin/radar-hooks" install "$@"
