#include "base/control.h"

#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "base/cpu.h"

int control_threads(const Control *control) {
    return control && control->threads > 0 ? control->threads : omp_get_max_threads();
}

void control_progress(const Control *control, const char *activity, double fraction) {
    if (!control || !control->progress)
        return;
#pragma omp critical(skedge_control)
    control->progress(control->context, activity, fraction);
}

void control_warn(const Control *control, const char *format, ...) {
    if (!control || !control->warn)
        return;
    Error warning;
    char text[sizeof warning.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    error_write(&warning, STATUS_OK, NULL, 0, "%s", text);
#pragma omp critical(skedge_control)
    control->warn(control->context, warning.message);
}

double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int team_size(const Control *control, int jobs) {
    int threads = omp_in_parallel() || jobs < 1 ? 1 : control_threads(control);
    return threads > 1 && threads > jobs ? jobs : threads;
}

Status parallel_for(const Control *control, int count, ParallelJob *job, void *context,
                    Error *error) {
    atomic_int first_failed = count;
#pragma omp parallel num_threads(team_size(control, count))
    {
        uint64_t mode = cpu_flush_denormals();
#pragma omp for schedule(dynamic)
        for (int index = 0; index < count; index++) {
            if (index > first_failed)
                continue;
            Error own;
            Status status = control_stopped(control)
                                ? error_interrupted(&own)
                                : job(context, index, omp_get_thread_num(), &own);
            if (status == STATUS_OK)
                continue;
#pragma omp critical(skedge_failure)
            if (index < first_failed) {
                first_failed = index;
                *error = own;
            }
        }
        cpu_restore_denormals(mode);
    }
    return first_failed < count ? error->status : STATUS_OK;
}
