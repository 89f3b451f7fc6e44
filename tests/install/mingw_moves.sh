#!/bin/sh
# With GCC on Windows, the AVX kernels must hold no aligned move. Debian's MinGW is patched never to
# write one, so the native GCC stands in for those that are not.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

if [ "$(uname -m)" != x86_64 ]; then
    echo "skipped: this is not an x86-64 machine"
    exit 77
fi
for kernel in avx2 avx512; do
    set -- -std=c11 -I"$source/include" -I"$source/src" -c "$source/src/deform/kernels/$kernel.c"
    gcc "$@" -o native.o
    expect 'vmov(ap|dqa)' objdump -d native.o
    gcc "$@" -D__MINGW64__ -o windows.o
    reject 'vmov(ap|dqa)' objdump -d windows.o
done
