/* Prints the least CPU seconds of several readings of a trace, then its tasks and the peak memory
 * in bytes. bench/readers.py runs it. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "input/trace.h"

int main(int argc, const char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: bench_readers FILE REPEATS\n");
        return 2;
    }
    double least = INFINITY;
    int64_t tasks = 0;
    for (long left = strtol(argv[2], NULL, 10); left > 0; left--) {
        Error error;
        TraceFile *file;
        clock_t start = clock();
        if (trace_read(&(TraceRequest){.paths = &argv[1], .path_count = 1}, NULL, &file, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
        tasks = trace_observations(file).trace->count;
        trace_free(file);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%.6f %" PRId64 " %ld\n", least, tasks, usage.ru_maxrss * 1024);
    return 0;
}
