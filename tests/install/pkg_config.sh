#!/bin/sh
# An outside program builds with pkg-config, shared and static.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck disable=SC2046
{
    install_mien
    "$prefix/bin/mien" convert builtin:cube -o cube.glb
    export PKG_CONFIG_PATH="$lib/pkgconfig"

    expect "^$VERSION$" pkg-config --modversion mien
    cc outside/core.c -o core $(pkg-config --cflags --libs mien)
    cc outside/all.c -o all $(pkg-config --cflags --libs mien-io mien-gl mien-vulkan)
    expect_core_works env LD_LIBRARY_PATH="$lib" ./core
    expect 'all linked' env LD_LIBRARY_PATH="$lib" ./all cube.glb

    cc -static outside/core.c -o core $(pkg-config --static --cflags --libs mien)
    expect_core_works ./core
    # Not every dependency comes as an archive, so only ours are linked statically.
    rm "$lib"/libmien*.so*
    cc outside/all.c -o all $(pkg-config --static --cflags --libs mien-io mien-gl mien-vulkan)
    cc outside/embed.c -o embed $(pkg-config --static --cflags --libs mien-lua lua5.4)
    expect 'all linked' ./all cube.glb
    expect embedded ./embed
}
