#include "native.h"

#include <omp.h>
#include <unistd.h>

/* Python acts on a signal only between bytecodes, on the main thread. While a call runs there, this
 * handler stands in front of Python's, to stop the call too. */
static _Atomic(Call *) innermost;
static struct sigaction replaced;

static void on_interrupt(int number, siginfo_t *details, void *context) {
    for (Call *call = innermost; call; call = call->outer)
        skedge_control_stop(&call->control);
    if (replaced.sa_flags & SA_SIGINFO)
        replaced.sa_sigaction(number, details, context);
    else
        replaced.sa_handler(number);
}

static bool handle_interrupts(void) {
    if (sigaction(SIGINT, NULL, &replaced) != 0 || replaced.sa_handler == SIG_IGN ||
        replaced.sa_handler == SIG_DFL)
        return false;
    struct sigaction ours = replaced;
    ours.sa_flags |= SA_SIGINFO;
    ours.sa_sigaction = on_interrupt;
    return sigaction(SIGINT, &ours, NULL) == 0;
}

static void watch_signals(Call *call) {
    if (gettid() != getpid())
        return;
    call->outer = innermost;
    innermost = call;
    if (!(call->watches_signals = call->outer || handle_interrupts()))
        innermost = NULL;
}

static void stop_watching(const Call *call) {
    struct sigaction present;
    if (!call->watches_signals)
        return;
    innermost = call->outer;
    if (!call->outer && sigaction(SIGINT, NULL, &present) == 0 &&
        present.sa_sigaction == on_interrupt)
        sigaction(SIGINT, &replaced, NULL);
}

static void keep_warning(void *context, const char *message) {
    Call *call = context;
    for (size_t i = 0; i < call->warning_count; i++)
        if (strcmp(call->warnings[i], message) == 0)
            return;
    if (RESERVE(call->warnings, call->warning_capacity, call->warning_count + 1) &&
        (call->warnings[call->warning_count] = strdup(message)))
        call->warning_count++;
}

/* A Python policy keeps the GIL from one decision to the next, or each would wait out another
 * thread's turn. Its runs are made while no other is, and progress comes at the end of each. */
static void release_between_runs(void *context, const char *activity, double fraction) {
    (void)activity, (void)fraction;
    Call *call = context;
    if (pthread_equal(call->caller, pthread_self()) && !call->thread)
        call->thread = PyEval_SaveThread();
}

const Control *call_begin(Call *call, int threads) {
    *call = (Call){.control.control = {.threads = threads,
                                       .stop = &call->control.stop,
                                       .progress = release_between_runs,
                                       .warn = keep_warning,
                                       .context = call},
                   .caller = pthread_self(),
                   .float_mode = cpu_flush_denormals()};
    cpu_restore_denormals(call->float_mode);
    watch_signals(call);
    if (PyErr_CheckSignals() != 0) /* one came just before; call_end finds the exception */
        skedge_control_stop(&call->control);
    call->thread = PyEval_SaveThread();
    return &call->control.control;
}

static void take_gil(Call *call) {
    if (call->thread)
        PyEval_RestoreThread(call->thread);
    call->thread = NULL;
}

uint64_t call_enter_python(Call *call) {
    take_gil(call);
    uint64_t mode = cpu_flush_denormals();
    cpu_restore_denormals(call->float_mode);
    return mode;
}

void call_leave_python(uint64_t entered) {
    cpu_restore_denormals(entered);
}

bool call_end(Call *call, Status status) {
    enum { CALLER_OF_THE_PACKAGE = 2 };
    /* A process that is forked while OpenMP keeps idle threads would wait for them for ever. */
    if (!omp_get_level())
        omp_pause_resource_all(omp_pause_soft);
    take_gil(call);
    stop_watching(call);
    bool well = !PyErr_Occurred() && PyErr_CheckSignals() == 0;
    for (size_t i = 0; i < call->warning_count; i++) {
        well = well && PyErr_WarnFormat(PyExc_UserWarning, CALLER_OF_THE_PACKAGE, "%s",
                                        call->warnings[i]) == 0;
        free(call->warnings[i]);
    }
    free(call->warnings);
    if (well && status != STATUS_OK)
        raise_error(&call->error);
    return well && status == STATUS_OK;
}
