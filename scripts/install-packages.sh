#!/bin/sh
# Usage: install-packages.sh GROUP...
# Installs those of packages.txt's Debian packages that are missing. Elsewhere it lists them.
set -eu

listed=$(for group in "$@"; do sed -n "s/^$group: //p" "$(dirname "$0")/packages.txt"; done)

missing=
for entry in $listed; do
    package=${entry%%\?*}
    if [ "$package" != "$entry" ] && command -v "${entry#*\?}" >/dev/null; then
        continue
    fi
    if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | head -n 1)" != installed ]; then
        missing="$missing $package"
    fi
done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "This needs your system's equivalents of these Debian packages:$missing" >&2
    exit 0
fi

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
echo "Installing:$missing" >&2
$as_root apt-get update -qq
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
