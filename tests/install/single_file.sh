#!/bin/sh
# The core as one .c and one .h compiles without warnings or flags, and works.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

python3 "$source/scripts/single_file.py" single
warnings="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Werror"
for compiler in gcc clang; do
    # shellcheck disable=SC2086
    $compiler -std=c11 $warnings -c single/mien.c
    $compiler -DSINGLE_FILE -Isingle outside/core.c mien.o -lm -o core
    expect_core_works ./core
done

cat >main.cpp <<END
#include "mien.h"
#include <cstdio>
int main() { std::puts(mien_version()); }
END
# shellcheck disable=SC2086
c++ -std=c++11 $warnings -Isingle main.cpp mien.o -o version
expect "^$VERSION$" ./version
