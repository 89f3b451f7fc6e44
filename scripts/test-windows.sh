#!/bin/sh
# Usage: test-windows.sh [--build-only | CTEST_ARGUMENT...]
#
# Builds for Windows in build-windows, and runs the tests and the Direct3D example under Wine.
# wine.sh needs root, and keeps its Wine root in the cache folder between runs.
set -eu
cd "$(dirname "$0")/.."

cmake -S . -B build-windows -G Ninja --log-level=WARNING --toolchain cmake/toolchains/mingw.cmake \
    -DMIEN_WERROR=ON -DMIEN_ALL=OFF -DMIEN_D3D11=ON -DMIEN_GL=ON -DMIEN_EXAMPLES=ON -DMIEN_TESTS=ON
cmake --build build-windows
[ "${1-}" != --build-only ] || exit 0

scripts/wine.sh
ctest --test-dir build-windows --output-on-failure --no-tests=error --timeout 300 "$@"
