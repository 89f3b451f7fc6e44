#!/bin/sh
# Usage: run.sh MIEN MODEL_OR_FOLDER...
# Runs check_glb.js, with the packages of the lock file installed in the user's cache.
set -eu
here=$(dirname "$0")
if ! command -v npm >/dev/null; then
    echo "skipped: npm is not installed"
    exit 77
fi
for place in "$@"; do
    case $place in builtin:*) ;; *)
        if [ ! -e "$place" ]; then
            echo "skipped: there is no $place"
            exit 77
        fi
        ;;
    esac
done
cache=${XDG_CACHE_HOME:-$HOME/.cache}/mien/oracles-$(cksum <"$here/package-lock.json" | cut -d' ' -f1)
mkdir -p "$cache"
(
    flock 9
    if [ ! -f "$cache/installed" ]; then
        cp "$here/package.json" "$here/package-lock.json" "$cache"
        npm ci --prefix "$cache" --ignore-scripts --no-audit --no-fund
        touch "$cache/installed"
    fi
    # Node finds a script's packages beside it.
    cmp -s "$here/check_glb.js" "$cache/check_glb.js" || cp "$here/check_glb.js" "$cache"
) 9>"$cache/lock"
exec node "$cache/check_glb.js" "$@"
