#!/bin/sh
# Installs the lock file's packages in the user's cache, once, and prints that folder.
set -eu
here=$(dirname "$0")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/mien/node-$(cksum <"$here/package-lock.json" | cut -d' ' -f1)
mkdir -p "$cache"
exec 9>"$cache/lock"
flock 9
if [ ! -f "$cache/installed" ]; then
    cp "$here/package.json" "$here/package-lock.json" "$cache"
    npm ci --prefix "$cache" --ignore-scripts --no-audit --no-fund >&2
    touch "$cache/installed"
fi
echo "$cache"
