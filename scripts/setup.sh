#!/bin/sh
# Installs the missing Debian packages of the kinds named (the files in packages/), saying which.
# Without apt it lists them, and lets the build find out what is there.
set -eu
wanted=$(for kind in "$@"; do cat "$(dirname "$0")/packages/$kind.txt"; done | sort -u | xargs)
if ! command -v apt-get >/dev/null; then
    echo "skedge needs your system's equivalents of these Debian packages: $wanted" >&2
    exit 0
fi
missing=""
for package in $wanted; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0
echo "Installing:$missing" >&2
[ "$(id -u)" = 0 ] && as_root="" || as_root=sudo
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
