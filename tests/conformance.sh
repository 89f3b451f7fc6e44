#!/bin/sh
# Usage: conformance.sh SHARED_DIR MIEN [ARGUMENT...]
suite=$1/conformance/run
shift
if [ ! -f "$suite" ]; then
    echo "skipped: there is no conformance suite at $suite"
    exit 77
fi
exec python3 "$suite" "$@"
