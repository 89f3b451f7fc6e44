#!/bin/sh
# The .deb's contents and dependencies.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
if ! command -v dpkg-shlibdeps >/dev/null; then
    echo "skipped: dpkg-dev is not installed"
    exit 77
fi

package=$(DPKG_DEB_COMPRESSOR_TYPE=none "$source/scripts/package.sh" "$BUILD" .)
expect "^$VERSION$" dpkg-deb --field "$package" Version
for needed in libc6 libjansson libcsv libmeshoptimizer libdraco 'libstdc\+\+'; do
    expect "$needed" dpkg-deb --field "$package" Depends
done
reject 'sdl|epoxy|gl1|vulkan|x11|font|mien|lua' dpkg-deb --field "$package" Depends
for needed in libsdl2 libepoxy libegl1 libwebp libvulkan1; do
    expect "$needed" dpkg-deb --field "$package" Recommends
done

dpkg-deb --contents "$package" >contents
for file in bin/mien include/mien/mien.h libmien.a libmien.so "libmien-io.so.$VERSION" \
    mien/mien-graphics.so cmake/mien/mien-config.cmake pkgconfig/mien.pc man1/mien.1.gz \
    completions/mien vendor-completions/_mien doc/mien/copyright; do
    expect " root/root .* \./usr.*/$file( ->|$)" cat contents
done

dpkg-deb --extract "$package" root
root/usr/bin/mien render builtin:cube -o cube.png
expect PNG head -c 4 cube.png
for lua in lua5.4 lua5.1 luajit; do
    # The interpreter's own search path, moved to the unpacked package.
    expect function "$lua" -e "package.cpath = package.cpath:gsub('/usr/', 'root/usr/')
                               print(require('mien').load)"
done
