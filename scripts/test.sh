#!/bin/sh
# Usage: test.sh [STAGE...]
# Stages: native sanitizers threads aarch64 wasm windows lint. With none, it runs them all.
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- native sanitizers threads aarch64 wasm windows lint
CTEST_PARALLEL_LEVEL=$(getconf _NPROCESSORS_ONLN)
CMAKE_BUILD_PARALLEL_LEVEL=$CTEST_PARALLEL_LEVEL
export CTEST_PARALLEL_LEVEL CMAKE_BUILD_PARALLEL_LEVEL

configure() {
    folder=$1
    shift
    cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DMIEN_TESTS=ON -DMIEN_WERROR=ON "$@"
}

configure_cross() {
    configure "build-$1" --toolchain "cmake/toolchains/$1.cmake" -DMIEN_ALL=OFF
}

run_tests() {
    folder=$1
    shift
    ctest --test-dir "$folder" --output-on-failure --no-tests=error --timeout 600 "$@"
    # ctest keeps a skipped test's reason to itself.
    grep -h '^skipped: ' "$folder/Testing/Temporary/LastTest.log" | sort -u
}

for stage in "$@"; do
    started=$(date +%s)
    echo "== $stage"
    case $stage in
    native)
        configure build
        cmake --build build
        run_tests build
        ;;
    sanitizers)
        configure build-asan -DMIEN_SANITIZE=address,undefined -DCMAKE_BUILD_TYPE=Debug \
            -DMIEN_ALL=OFF -DMIEN_IO=ON -DMIEN_DRACO=ON -DMIEN_LUA=ON
        cmake --build build-asan
        run_tests build-asan -L '^(core|io|lua|fuzz)$'
        ;;
    threads)
        configure build-tsan -DMIEN_SANITIZE=thread -DCMAKE_BUILD_TYPE=Debug -DMIEN_ALL=OFF
        cmake --build build-tsan --target threads-sharing
        # ThreadSanitizer cannot start under the wider address randomisation of newer kernels.
        setarch -R ctest --test-dir build-tsan --output-on-failure --no-tests=error -L threads
        ;;
    aarch64 | wasm)
        configure_cross "$stage"
        cmake --build "build-$stage"
        run_tests "build-$stage"
        ;;
    windows)
        scripts/test-windows.sh
        ;;
    lint)
        # clang-tidy takes each file's flags, and generated headers, from a build that has it.
        configure build
        cmake --build build
        configure_cross aarch64
        configure_cross wasm
        scripts/test-windows.sh --build-only
        scripts/lint.sh
        ;;
    *)
        echo "there is no stage $stage" >&2
        exit 2
        ;;
    esac
    echo "== $stage passed in $(($(date +%s) - started)) s"
done
