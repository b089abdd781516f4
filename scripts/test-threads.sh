#!/bin/sh
# test-threads.sh BUILD COMMAND...: runs a command on a clang build with ThreadSanitizer, and fails
# if any process reported a race. Archer tells the sanitizer how LLVM's OpenMP synchronises.
set -eu
reports=$(realpath "$1")/races
shift
rm -rf "$reports"
mkdir "$reports"
archer=$(clang -print-resource-dir)/../../libarcher.so
[ -f "$archer" ] || { echo "$archer is missing (libomp-dev on Debian)" >&2 && exit 1; }
status=0
# Before LLVM 18, the sanitizer cannot live with the address randomisation of newer kernels.
OMP_TOOL_LIBRARIES=$archer OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive \
    TSAN_OPTIONS="ignore_noninstrumented_modules=1 allocator_may_return_null=1 log_path=$reports/race" \
    setarch --addr-no-randomize "$@" || status=$?
if [ -n "$(ls "$reports")" ]; then
    grep -h SUMMARY "$reports"/* | sort | uniq -c
    echo "ThreadSanitizer's reports are in $reports" >&2
    status=1
fi
exit $status
