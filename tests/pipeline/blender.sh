#!/bin/sh
# Usage: blender.sh MIEN CORPUS_DIR
# Converts the corpus's scanned face and its take to GLB, and has Blender import the result.
set -eu
mien=$1
corpus=$2
if ! command -v blender >/dev/null; then
    echo "skipped: Blender is not installed"
    exit 77
fi
if [ ! -f "$corpus/face/obj.tar.xz" ]; then
    echo "skipped: there is no corpus at $corpus"
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar -xf "$corpus/face/obj.tar.xz" -C "$scratch"
# The scan has no groups, so it is given two.
sed -i -e '/^usemtl M_Face/i g skin' -e '/^usemtl M_BackHead/i g the rest' \
    "$scratch/generic_neutral_mesh.obj"
"$mien" convert "$scratch/generic_neutral_mesh.obj" "$scratch"/*.obj --scale 0.01 \
    --take "$corpus/capture/live-link-face.csv" -o "$scratch/face.glb"
"$mien" pose "$scratch/face.glb" --clip 0 --time 30 --json >"$scratch/pose.json"
# Debian's Blender takes its Python from the first one on the path.
PATH=/usr/bin:$PATH blender --background --factory-startup --python-exit-code 1 \
    --python "$(dirname "$0")/blender_import.py" -- "$scratch"
