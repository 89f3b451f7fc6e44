#!/bin/sh
# Usage: example.sh EXAMPLE CHECKER
# The example prints nothing itself, so anything on its output is from the validation layer.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation \
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT \
    "$1" "$folder/picture.png" >"$folder/said"
cat "$folder/said"
[ ! -s "$folder/said" ]
"$2" "$folder/picture.png"
