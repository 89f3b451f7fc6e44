#!/bin/sh
# Usage: run.sh BUILD_DIR CORPUS_DIR
# Unpacks the corpus's two OBJ sets into a temporary folder and times the pipeline on each.
set -eu
bench=$1/mien-bench-pipeline
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/face" "$scratch/body"
tar -xf "$2/face/obj.tar.xz" -C "$scratch/face"
tar -xf "$2/body/targets.tar.xz" -C "$scratch/body"
sync "$scratch"
"$bench" "$scratch" "$scratch/face/generic_neutral_mesh.obj" "$scratch"/face/*.obj
"$bench" "$scratch" "$scratch/body/base.obj" "$scratch"/body/targets/*.target
