# Chooses the interpreter for hooks/run and bin/mama, which set $root to the plugin's folder.
# Once set-up has finished, only shell builtins run here: every prompt waits for this file.

mama_home=${MAMA_HOME:-$HOME/.mama}
case $mama_home in \~ | \~/*) mama_home=$HOME${mama_home#\~} ;; esac

# Sets $python to one that runs hooks and set-up, or fails.
choose_python() {
    locate_plugin_data
    if [ -n "${MAMA_PYTHON-}" ]; then
        python=$MAMA_PYTHON
        case $python in
            */* | *\\*) [ -f "$python" ] && [ -x "$python" ] ;;
            *) command -v "$python" >/dev/null ;;
        esac
    else
        installed_python || search_python
    fi
}

# Sets $problem to the reason why there is no Python. It is also sent as JSON: no quotes in it.
explain_no_python() {
    if [ -n "${MAMA_PYTHON-}" ]; then
        problem='MAMA_PYTHON does not name a working Python. Unset it, and MAMA sets itself up; or point it at a Python 3.11 or newer that has MAMA installed.'
    else
        problem='no Python 3.9 or newer was found. Install one (macOS: xcode-select --install; Debian or Ubuntu: sudo apt install python3; Windows: winget install Python.Python.3.13), then start a new conversation.'
    fi
}

# The host names its data folder only to hooks and MCP servers. In a terminal or the Bash tool
# the variable is missing, or is another plugin's.
locate_plugin_data() {
    if [ -z "${CLAUDE_PLUGIN_DATA-}" ] || ! [ "${CLAUDE_PLUGIN_ROOT-}" -ef "$root" ]; then
        case $root in
            */plugins/cache/*/mama/*)
                marketplace=${root##*/plugins/cache/}
                CLAUDE_PLUGIN_DATA=${root%/cache/*/mama/*}/data/mama-${marketplace%%/*}
                ;;
            *)
                CLAUDE_PLUGIN_DATA=$mama_home/runtime
                for folder in "${CLAUDE_CONFIG_DIR:-$HOME/.claude}"/plugins/data/mama-*; do
                    [ -d "$folder/environments" ] && CLAUDE_PLUGIN_DATA=$folder
                done
                ;;
        esac
        CLAUDE_PLUGIN_ROOT=$root
    fi
    export CLAUDE_PLUGIN_DATA CLAUDE_PLUGIN_ROOT
}

installed_python() {
    [ -f "$CLAUDE_PLUGIN_DATA/current" ] &&
        IFS= read -r python <"$CLAUDE_PLUGIN_DATA/current" &&
        [ -x "$python" ]
}

# Real interpreters first. A version manager's shim is slow and a virtualenv is some project's,
# so each is only asked, last, for the interpreter behind it.
search_python() {
    for pass in direct indirect; do
        # An app started from the macOS Dock has neither of the last two on its PATH.
        folders=${PATH-}:$HOME/.local/bin:/opt/homebrew/bin:
        while [ -n "$folders" ]; do
            folder=${folders%%:*} folders=${folders#*:}
            case $folder in
                '' | [!/]*) continue ;; # relative to the project, which may be anyone's
                */shims | */shims/ | */WindowsApps) kind=indirect ;;
                *) if [ -f "$folder/../pyvenv.cfg" ]; then kind=indirect; else kind=direct; fi ;;
            esac
            [ "$kind" = "$pass" ] || continue
            for name in "$folder"/python3 "$folder"/python3.1[0-9] "$folder"/python3.9 \
                "$folder"/python "$folder"/py.exe; do
                [ -x "$name" ] && ! is_apple_stub "$name" && probe_python "$name" && return
            done
        done
    done
    return 1
}

# Without the developer tools, running this file opens an installer's dialog.
is_apple_stub() {
    [ "$1" = /usr/bin/python3 ] && [ -x /usr/bin/xcode-select ] &&
        ! /usr/bin/xcode-select -p >/dev/null 2>&1
}

# Succeeds if $1 is Python 3.9 or newer, and sets $python to the real file behind it.
probe_python() {
    python=$("$1" -I -S -c '
import os, sys
if sys.version_info >= (3, 9):
    sys.stdout.buffer.write(os.fsencode(os.path.realpath(sys._base_executable)))
' </dev/null 2>/dev/null) && [ -x "$python" ]
}
