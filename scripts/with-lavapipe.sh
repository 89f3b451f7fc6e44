#!/bin/sh
# Usage: with-lavapipe.sh system|conda COMMAND [ARGUMENT...]
# Runs a command on Mesa's software Vulkan driver, with any validation message an error.
#   system  the distribution's driver, with targets in one pooled buffer
#   conda   conda-forge's, which has descriptor indexing; micromamba installs it on first use
# Exits with 77 if the driver cannot be had.
set -eu

skip() {
    echo "skipped: $1"
    exit 77
}

install_from_conda() {
    command -v micromamba >/dev/null || skip "micromamba is needed to install conda-forge's lavapipe"
    mkdir -p "$(dirname "$prefix")"
    (
        flock 9
        [ ! -f "$prefix/ready" ] || exit 0
        rm -rf "$prefix"
        micromamba create --yes --quiet --prefix "$prefix" --override-channels \
            --channel conda-forge mesa-lavapipe
        touch "$prefix/ready"
    ) 9>"$prefix.lock"
}

case $1 in
system)
    prefix=/usr
    MIEN_VULKAN_TARGETS=pooled
    ;;
conda)
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/mien/lavapipe
    MIEN_VULKAN_TARGETS=bindless
    [ -f "$prefix/ready" ] || install_from_conda
    ;;
*)
    echo "the driver is system or conda, not $1" >&2
    exit 2
    ;;
esac
shift

VK_ICD_FILENAMES=$prefix/share/vulkan/icd.d/lvp_icd.$(uname -m).json
[ -f "$VK_ICD_FILENAMES" ] || VK_ICD_FILENAMES=$prefix/share/vulkan/icd.d/lvp_icd.json
[ -f "$VK_ICD_FILENAMES" ] || skip "lavapipe is not installed in $prefix"
export VK_ICD_FILENAMES MIEN_VULKAN_TARGETS MIEN_VULKAN_VALIDATE=1
exec "$@"
