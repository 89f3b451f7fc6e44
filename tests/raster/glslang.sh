#!/bin/sh
# Usage: glslang.sh mien.glsl|mien.hlsl
# The shader passes Khronos's reference compiler, which is stricter than Mesa's and Wine's.
set -eu
if ! command -v glslangValidator >/dev/null; then
    echo "skipped: glslangValidator is not installed"
    exit 77
fi

case $1 in
*.glsl)
    for version in '330 core' '330 compatibility' '410 core' '460 core'; do
        {
            echo "#version $version"
            cat "$1"
            echo 'void main() { gl_Position.xyz = mien_deform(gl_VertexID, gl_InstanceID).position; }'
        } | glslangValidator --stdin -S vert
    done
    ;;
*)
    binary=$(mktemp)
    trap 'rm -f "$binary"' EXIT
    {
        cat "$1"
        echo 'float4 main(uint v : SV_VertexID) : SV_Position { return mien_deform(v, 0).color; }'
    } | glslangValidator --stdin -S vert -D -V -e main -o "$binary"
    ;;
esac
