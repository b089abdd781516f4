#!/bin/sh
# endings.sh ENDING OLD NEW: the command OLD has written its files, and NEW, which replaces them,
# meets ENDING. Prints what went wrong. `old` has the files before, and `whole` those after an
# undisturbed NEW; both are made once for the working folder.
set -eu
ending=$1 new=$3
fail() { echo "$*: $(cat err)" && exit 1; }
sums() { find "$1" -type f ! -name '*.checkpoint' ! -name '*timings*' ! -path '*/papers/cells/*' -exec md5sum {} + | sed "s| $1/||" | sort; }
attempt() { code=0 && (cd "$ending" && eval "$1") 2>err || code=$?; }

if [ ! -d whole ]; then
    mkdir old && (cd old && eval "$2") >out 2>err || fail "the first command failed"
    cp -r old whole && (cd whole && eval "$new") >whole.out 2>err || fail "the second command failed"
    sums old >old.sums && sums whole >whole.sums
    ! cmp -s old.sums whole.sums || fail "the two commands write the same"
fi

# Each file is as it was or as it should become, and none has gone, though a sweep's may have moved.
check_nothing_lost() {
    sums "$ending" >now.sums
    strange=$(grep -vxF -f old.sums -f whole.sums now.sums) && fail "$1 left $strange"
    while read -r sum name; do
        grep -q "^$sum" now.sums || [ -f "$ending/$name" ] || fail "$1 lost $name"
    done <old.sums
    # A fitted scenario is wrong with another fit's tasks.
    [ "$(grep ' fit\.' now.sums | grep -cxFf old.sums)" != 1 ] || fail "$1 replaced half of a fit"
}

mkdir "$ending"
[ "$ending" != full_disk ] || mount -t tmpfs none "$ending"
cp -r old/. "$ending"
case $ending in
full_disk)
    used=$(df -k --output=used "$ending" | tail -n 1) room=0 code=1
    while [ $code != 0 ]; do
        mount -o "remount,size=$((used + room))k" none "$ending"
        attempt "$new" >out
        [ $room.$code != 0.0 ] || fail "it needed no room"
        [ $code = 0 ] || { [ $code = 1 ] && grep -q 'No space left' err; } || fail "exit $code with $room kB"
        check_nothing_lost "having $room kB"
        room=$((room + 4 + room / 8 * 4))
    done
    ;;
ctrl_c)
    # timeout sends its signal twice, as do the programs that pass a terminal's Ctrl-C on.
    delay=500 code=130
    while [ $code != 0 ]; do
        attempt "exec timeout --preserve-status -s INT ${delay}e-6 $new" >out
        [ $code = 0 ] || [ $code = 130 ] || fail "exit $code after $delay us"
        check_nothing_lost "Ctrl-C after $delay us"
        delay=$((delay * 3 / 2))
    done
    ;;
closed_pipe)
    mkfifo pipe && exec 4<>pipe 5>pipe 4<&-
    attempt "$new" >&5
    [ $code -le 1 ] && ! grep -q '^skedge:' err || fail "exit $code"
    ;;
full_stdout)
    attempt "$new" >/dev/full
    [ ! -s whole.out ] || { [ $code = 1 ] && grep -q 'No space left' err; } || fail "exit $code"
    ;;
no_streams)
    attempt "$new <&- >&- 2>&-"
    [ $code -le 1 ] || fail "exit $code"
    ;;
esac
wrong=$(sums "$ending" | diff whole.sums -) || fail "in the end, the files differ: $wrong"
