#!/bin/sh
# Unpacks Debian's arm64 builds of the libraries into FOLDER. It installs nothing, and apt keeps
# its lists apart from the machine's.
set -eu
folder=$(realpath -m "$1")
wanted="libgomp1 $(cd "$(dirname "$0")/packages" && grep -h -- '-dev$' build.txt test.txt | xargs)"
[ "$wanted" != "$(cat "$folder/wanted" 2>/dev/null)" ] || exit 0
echo "Fetching for arm64: $wanted" >&2
apt=$folder/apt
mkdir -p "$apt/lists/partial" "$apt/archives/partial"
set -- -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$apt" \
    -o Dir::State::status=/dev/null -o Dir::Cache="$apt" -o APT::Sandbox::User="$(id -un)"
apt-get "$@" update
apt-get "$@" install --download-only --no-install-recommends $wanted
for package in "$apt"/archives/*.deb; do dpkg-deb --extract "$package" "$folder"; done
rm -r "$apt"
find "$folder" -type l -lname '/*' | while read -r link; do
    ln -sfnr "$folder$(readlink "$link")" "$link"
done
echo "$wanted" >"$folder/wanted"
