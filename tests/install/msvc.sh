#!/bin/sh
# Clang in Microsoft's dialect, with _MSC_VER and no __GNUC__, reads the core and its header.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

python3 "$source/scripts/single_file.py" .
for name in malloc math setjmp stdio stdlib string; do
    echo "#include \"$source/tests/install/msvc_libc.h\"" >"$name.h"
done

# check PROCESSOR OPTIONS...
check() {
    processor=$1
    shift
    clang --target="$processor-pc-windows-msvc" -fms-compatibility -nostdlibinc -isystem . \
        -Wall -Wpedantic -Wgnu -Wvla -Wpointer-arith -Werror -fsyntax-only "$@"
}

check x86_64 -std=c11 mien.c
# MSVC's own branches, in which any function may use any intrinsic.
sed 's/defined(__clang__)/0/' mien.c >msvc.c
check x86_64 -std=c11 -march=skylake-avx512 msvc.c
check i686 -std=c11 mien.c
check aarch64 -std=c11 mien.c
echo '#include "mien.h"' >header.cpp
check x86_64 -std=c++14 header.cpp

# Clang still takes GNU's keywords, so none may be left after preprocessing.
sed '/#include/d' mien.h mien.c >bare.c
for processor in _M_X64 _M_IX86 _M_ARM64; do
    reject '__(attribute|builtin|typeof|asm|int128|extension)|_Atomic|_Complex|\[static ' \
        clang -E -P -undef -D_WIN32 -D_MSC_VER=1930 -D$processor bare.c
done
# MSVC reads sources in the user's code page.
if LC_ALL=C grep -n '[^ -~]' mien.c mien.h; then
    fail "the core is not all ASCII"
fi
