#!/bin/sh
# test-fresh.sh FOLDER COMMANDS: makes FOLDER a minimal Debian 12 with only make and sudo added, and
# runs the commands there as an ordinary user, in a clone of the last commit. A FOLDER from an
# earlier run is replaced, unless KEEP=1. Needs root. MIRROR may name a Debian mirror.
set -eu
root=$(realpath -m "$1")
if [ -z "${KEEP:-}" ]; then
    [ ! -e "$root/skedge-fresh" ] || rm -rf --one-file-system "$root"
    mkdir -p "$(dirname "$root")"
    mkdir "$root"
    touch "$root/skedge-fresh"
    unshare --mount debootstrap --variant=minbase --include=make,sudo bookworm "$root" ${MIRROR:-} \
        >"$root/skedge-fresh"
    # It reaches the network as this machine does.
    cp /etc/hosts "$root/etc"
    [ ! -d /usr/local/share/ca-certificates ] ||
        cp -r /usr/local/share/ca-certificates "$root/usr/local/share"
    git clone --quiet --no-hardlinks "$(dirname "$0")/.." "$root/home/reader/skedge"
    chroot "$root" sh -c 'useradd reader && chown -R reader: /home/reader'
    echo 'reader ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/reader"
fi

# Its mounts and processes end with it. Under a plain chroot, Chromium's sandbox would not start.
unshare --mount --pid --fork --kill-child sh -euc '
    mount --bind "$1" "$1" && cd "$1"
    mount -t proc none proc && mount --rbind /sys sys && mount --rbind /dev dev
    pivot_root . mnt && cd / && umount --lazy /mnt
    env -i /usr/sbin/runuser --login reader --command "cd skedge && $2"' sh "$root" "$2"
