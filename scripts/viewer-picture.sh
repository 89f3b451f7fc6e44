#!/bin/sh
# Makes docs/images/viewer.png from build/mien. Needs xvfb, xdotool, x11-apps and netpbm.
set -eu
cd "$(dirname "$0")/.."

if [ "${1:-}" != --under-xvfb ]; then
    exec xvfb-run -a -s '-noreset -screen 0 1100x720x24' scripts/viewer-picture.sh --under-xvfb
fi

build/mien view builtin:head &
viewer=$!
trap 'kill $viewer; wait $viewer' EXIT
window=$(timeout 60 xdotool search --sync --onlyvisible --class mien)

# Scrub to the wink, and take the pointer off the bar.
xdotool windowfocus "$window" sleep 1 mousemove --window "$window" 684 670 \
    mousedown 1 sleep 1 mouseup 1 mousemove 0 0 sleep 1
xwd -silent -root | xwdtopnm -quiet | pnmdepth -quiet 255 |
    pnmtopng -compression 9 >docs/images/viewer.png
