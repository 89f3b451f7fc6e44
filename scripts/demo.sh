#!/bin/sh
# Shows the built-in head: in the viewer, or in a picture where there is no display.
set -eu
cd "$(dirname "$0")/.."

build/mien info builtin:head
build/mien pose builtin:head --clip 0 --time 0 -o build/head.obj
echo
echo "The head, at the start of its clip, is in build/head.obj."
if [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    exec build/mien view builtin:head
fi
build/mien render builtin:head --clip 0 --time 0 -o build/head.png
echo "There is no display for the viewer, so a picture is in build/head.png."
