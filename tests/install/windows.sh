#!/bin/sh
# An outside program uses the installed DLLs and archives, under Wine.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
install_mien

for dll in "$prefix"/bin/*.dll; do
    x86_64-w64-mingw32-objdump -p "$dll" >headers
    sed -n '/Name Pointer\] Table/,/^$/s/.*\[ *[0-9]*\] //p' headers >exported
    expect '^mien_' cat exported
    [ "$(grep -vc '^mien_' exported)" = 0 ] || fail "$dll exports other names"
    reject 'DLL Name: lib[^m]' cat headers
done

cmake -S outside -B build --toolchain "$source/cmake/toolchains/mingw.cmake" -DWAY=find_package \
    -Dmien_DIR="$lib/cmake/mien" -DCOMPONENTS=d3d11
cmake --build build
cp "$prefix"/bin/*.dll build
expect 'DLL Name: libmien-d3d11' x86_64-w64-mingw32-objdump -p build/direct3d.exe
"$source/scripts/wine.sh" build/core.exe | tr -d '\r' >printed-core
expect_core_works cat printed-core
expect 'mien_deform' "$source/scripts/wine.sh" build/direct3d.exe

echo '#include <mien/d3d11.h>' >header.cpp
clang++ --target=x86_64-w64-mingw32 -Wall -Werror -fsyntax-only -I"$prefix/include" header.cpp
