#!/bin/sh
# An outside project finds the installed libraries, shared and static.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
install_mien
"$prefix/bin/mien" convert builtin:cube -o cube.glb

reject "$source|$BUILD|elsewhere" cat "$lib"/cmake/mien/* "$lib"/pkgconfig/*
cmake -S outside -B build -DWAY=find_package -DCMAKE_PREFIX_PATH="$prefix" \
    -DCOMPONENTS='core;io;gl;vulkan;lua'
cmake --build build
expect_core_works build/core
expect_core_works build/core-static
expect 'all linked' build/all-shared cube.glb
expect 'all linked' build/all-static cube.glb
expect embedded build/embed
expect 'NEEDED +libmien-io' objdump -p build/all-shared
reject 'NEEDED +libmien' objdump -p build/core-static build/all-static

if cmake build -DCOMPONENTS=d3d11 >log 2>&1; then
    fail "a missing component is found"
fi
expect 'without the component d3d11' cat log
