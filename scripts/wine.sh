#!/bin/sh
# Usage: wine.sh [PROGRAM.exe [ARGUMENT...]]
#
# Runs a Windows program under Debian 13's Wine, on a display of its own, and exits with its status.
# Debian 12's Wine miscompiles loops in HLSL. The first run makes a root for it in the cache folder
# (2.1 GB); with no program, that is all it does. The program sees the project, ../shared, its own
# folder and the current one at their usual paths. debootstrap and chroot need root.
set -eu

script=$(realpath "$0")
project=${script%/*/*}
cache=${MIEN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/mien}
root=$cache/wine-trixie
mkdir -p "$cache"

if [ "$(id -u)" != 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "wine.sh: debootstrap and chroot need root, and there is no sudo" >&2
        exit 1
    fi
    exec sudo -p "Wine runs in a chroot, which needs root. Password for %p: " \
        env MIEN_CACHE="$cache" "$script" "$@"
fi
PATH=$PATH:/usr/sbin:/sbin

# Mounts and processes made in here end with the command or this script, however they end.
isolated() {
    setpriv --pdeathsig KILL unshare --mount --pid --fork --kill-child "$@"
}

# As process 1, xvfb-run would never hear from its server, so a shell stays above it.
in_root() {
    isolated --net sh -c '"$@"; exit' sh "$script" --inside "$@"
}

make_root() {
    echo "wine.sh: making a Wine root in $root" >&2
    rm -rf --one-file-system "$root"
    isolated --mount-proc debootstrap --variant=minbase --force-check-gpg \
        --include=wine,wine64,xvfb,xauth,libgl1,libgl1-mesa-dri trixie "$root" >"$root.log" 2>&1 ||
        { tail "$root.log" >&2 && exit 1; }
    rm -f "$root"/var/cache/apt/archives/*.deb
    in_root sh -c 'wineboot --init && wineserver --wait' >&2
    touch "$root/ready" # last, so that an interrupted set-up starts again
}

share() {
    if [ -d "$1" ] && [ "$1" != / ]; then
        folder=$(realpath "$1")
        mkdir -p "$root$folder"
        mount --bind "$folder" "$root$folder"
    fi
}

if [ "${1-}" = --inside ]; then
    shift
    mount -t proc proc "$root/proc"
    mount -t tmpfs tmpfs "$root/tmp"
    for folder in "$project" "$project/../shared" "${PROGRAM_FOLDER-}" "$PWD"; do
        share "$folder"
    done
    exec chroot "$root" env -i -C "$(pwd -P)" PATH=/usr/bin HOME=/var/lib/wine LANG=C.UTF-8 \
        WINEPREFIX=/var/lib/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=;winedbg.exe=d" \
        xvfb-run --server-args="-screen 0 1280x1024x24" "$@"
fi

# One run at a time, since they share Wine's prefix.
exec 9>"$root.lock"
flock 9
[ -f "$root/ready" ] || make_root
if [ $# -gt 0 ]; then
    program=$(realpath -e "$1")
    shift
    export PROGRAM_FOLDER="${program%/*}"
    # Wine kills a process whose Unix side is slow to exit, so `start` relays the Windows status.
    # shellcheck disable=SC2016 # for the inner shell
    in_root sh -c 'wine start /b /wait /d "Z:$PWD" /unix "$@"
        status=$?; wineserver --kill; exit $status' sh "$program" "$@"
fi
