/* Errors, text and controls. */
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"

_Static_assert((int)SKEDGE_FAILED == (int)STATUS_FAILED &&
                   (int)SKEDGE_BAD_INPUT == (int)STATUS_BAD_INPUT &&
                   (int)SKEDGE_INTERRUPTED == (int)STATUS_INTERRUPTED,
               "statuses pass through unchanged");

const char *skedge_version(void) {
    return SKEDGE_VERSION;
}

skedge_status hand_over(Status status, const Error *cause, skedge_error *error) {
    if (error) {
        error->status = (skedge_status)status;
        snprintf(error->message, sizeof error->message, "%s", status ? cause->message : "");
    }
    return (skedge_status)status;
}

skedge_control *skedge_control_new(const skedge_control_options *options) {
    skedge_control *control = calloc(1, sizeof *control);
    if (!control)
        return NULL;
    if (options)
        control->control = (Control){.threads = options->threads,
                                     .progress = options->progress,
                                     .warn = options->warn,
                                     .context = options->context};
    control->control.stop = &control->stop;
    return control;
}

void skedge_control_stop(skedge_control *control) {
    if (control)
        control->stop = 1;
}

void skedge_control_free(skedge_control *control) {
    free(control);
}

void skedge_text_free(char *text) {
    free(text);
}
