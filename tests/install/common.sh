# shellcheck shell=sh
# Moves to an empty folder away from the checkout. ctest sets BUILD, LIBDIR and VERSION.
set -eu
source=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -R "$source/tests/install/outside" .
prefix=$work/prefix
lib=$prefix/$LIBDIR
export CMAKE_GENERATOR=Ninja

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Installs in one place and moves to $prefix, as nothing may depend on where it was put.
install_mien() {
    cmake --install "$BUILD" --prefix "$work/elsewhere" --component Unspecified >/dev/null
    mv "$work/elsewhere" "$prefix"
    [ -d "$lib" ] || fail "no libraries in $lib"
}

# expect PATTERN COMMAND...: the command succeeds and prints a line that matches.
expect() {
    pattern=$1
    shift
    "$@" >"$work/printed" || fail "$* exits with $?"
    grep -Eq -- "$pattern" "$work/printed" || fail "$* prints no '$pattern': $(head "$work/printed")"
}

# reject PATTERN COMMAND...: the command succeeds and prints no line that matches.
reject() {
    pattern=$1
    shift
    "$@" >"$work/printed" || fail "$* exits with $?"
    if grep -E -- "$pattern" "$work/printed"; then
        fail "$* prints '$pattern'"
    fi
}

expect_core_works() {
    expect "^mien $VERSION: 0.70 1.40 0.00$" "$@"
}
