#!/bin/sh
# The installed program and Lua modules work away from the checkout.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
install_mien
mien=$prefix/bin/mien

reject "$BUILD" objdump -p "$mien"
# An empty entry would mean the current folder.
reject 'PATH.*(::|:$)' objdump -p "$mien" "$BUILD/mien"
reject 'NEEDED.*(SDL|epoxy|GL|vulkan|X11)' objdump -p "$mien"
expect "$VERSION" "$mien" --version
"$mien" convert builtin:head -o head.mien
expect jawOpen "$mien" info head.mien
# Through a link, as from a folder on the user's PATH.
ln -s "$mien" linked
./linked render builtin:cube -o cube.png
expect PNG head -c 4 cube.png

for lua in lua5.4:5.4 lua5.1:5.1 luajit:5.1; do
    expect loaded env LUA_CPATH="$lib/lua/${lua#*:}/?.so" "${lua%:*}" \
        -e 'assert(require("mien").load("head.mien")); print("loaded")'
done

expect '^\.TH' cat "$prefix/share/man/man1/mien.1"
expect mien bash -c ". '$prefix/share/bash-completion/completions/mien' && complete -p mien"
expect '^#compdef mien' cat "$prefix/share/zsh/site-functions/_mien"
expect 'complete -c mien' cat "$prefix/share/fish/vendor_completions.d/mien.fish"

# A server: all but graphics works, and they say what is missing.
rm "$lib/mien/mien-graphics.so"
expect positions "$mien" pose builtin:cube --json
if "$mien" render builtin:cube -o cube.png 2>log; then
    fail "render found a module outside the prefix"
fi
expect 'mien-graphics.so' cat log
