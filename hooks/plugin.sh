#!/bin/sh
# The plugin's entry point: `plugin.sh EVENT`, or `plugin.sh mcp`. It finds the installed package, and installs nothing.
folder=${XDG_CONFIG_HOME:-$HOME/.config}/radar-hooks
[ -d "$folder" ] || [ -z "${LOCALAPPDATA:-}" ] || folder=$LOCALAPPDATA/radar-hooks/config
python=
[ ! -r "$folder/python" ] || IFS= read -r python <"$folder/python"

# After an upgrade of Python, the interpreter is gone or no longer finds the package.
if [ "$1" = SessionStart ] && [ -n "$python" ] && ! "$python" -I -c 'import radar_hooks' 2>/dev/null; then
    echo '{"systemMessage": "radar-hooks does nothing, because its Python was upgraded or removed. Run /radar-hooks:setup, or install.sh from the repository."}'
    exit 0
fi
if [ "$1" = mcp ]; then
    [ -x "$python" ] && exec "$python" -I -m radar_hooks mcp
    echo "radar-hooks is not set up yet. Run /radar-hooks:setup." >&2
    exit 1
fi
if [ -x "$python" ]; then
    # Where `install` has registered the hooks too, they would otherwise run twice.
    grep -qsF radar_hooks.events.front "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json" && exit 0
    exec "$python" -I "${0%/*}/hook.py" claude "$1" 2>/dev/null
fi
told=${CLAUDE_PLUGIN_DATA:-${XDG_STATE_HOME:-$HOME/.local/state}/radar-hooks}/told-to-set-up
case $1 in
SessionStart | UserPromptSubmit)
    if mkdir -p "${told%/*}" 2>/dev/null && mkdir "$told" 2>/dev/null; then
        echo '{"systemMessage": "radar-hooks does nothing until its package is installed. Run /radar-hooks:setup, or install.sh from the repository."}'
    fi
    ;;
esac
