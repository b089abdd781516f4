/* Reading a trace from text, in tests. */
#pragma once

#include "support/check.h"

#include "input/trace.h"

/* `workload` is the YAML of a workload's keys, or NULL. The file is called "trace". */
Status try_trace(const char *text, const char *workload, TraceFile **file, Error *error);
Status try_trace_request(TraceRequest request, const char *workload, TraceFile **file,
                         Error *error);

/* These must succeed. What they give lasts until the next trace is read. */
const Trace *trace_of(const char *text, const char *workload);
double trace_fact(const char *key);
const char *trace_warnings(void);

/* The message with which a trace must be refused. */
const char *trace_refusal(const char *text, const char *workload);

/* Skips the test, saying so, where a sanitizer or an emulator maps memory of its own. */
void skip_unless_memory_is_plain(void);

#define assert_column(column, ...)                                                                 \
    do {                                                                                           \
        const double expected_[] = {__VA_ARGS__};                                                  \
        assert_non_null(column);                                                                   \
        for (size_t i_ = 0; i_ < sizeof expected_ / sizeof *expected_; i_++)                       \
            assert_between((double)(column)[i_], expected_[i_], expected_[i_]);                    \
    } while (0)
