#!/bin/sh
# Usage: test-windows.sh [CTEST_ARGUMENT...]
#
# Builds for Windows in build-windows, and runs the tests and the Direct3D example under Wine.
# wine.sh needs root, and keeps its Wine root in the cache folder between runs.
set -eu
cd "$(dirname "$0")/.."

scripts/wine.sh
cmake -S . -B build-windows -G Ninja --toolchain cmake/toolchains/mingw.cmake -DMIEN_WERROR=ON \
    -DMIEN_IO=OFF -DMIEN_VULKAN=OFF -DMIEN_LUA=OFF -DMIEN_CLI=OFF -DMIEN_VIEWER=OFF \
    -DMIEN_BENCH=OFF
cmake --build build-windows
ctest --test-dir build-windows --output-on-failure --no-tests=error --timeout 300 "$@"
