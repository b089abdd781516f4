#include "study/unseen.h"

#include <inttypes.h>
#include <math.h>

#include "learn/provenance.h"

static const json_t *trace_trained_on(const PolicyFile *file, size_t index) {
    const json_t *all = json_object_get(policy_file_section(file, "provenance"), "trained_on");
    return json_object_get(json_array_get(all, index), "trace");
}

static int64_t count_at(const json_t *trace, const char *key) {
    return json_integer_value(json_object_get(trace, key));
}

/* Whether the scenario's trace starts with the one that `trained` describes, as a log that has
 * grown since does. */
static Status starts_with(const Scenario *scenario, const json_t *trained, bool *same,
                          Error *error) {
    Trace start = *scenario->model.workload.trace;
    int64_t records = count_at(trained, "records");
    *same = false;
    if (records < 1 || records > start.count)
        return STATUS_OK;
    start.count = records;
    Scenario then = *scenario;
    then.model.workload.trace = &start;
    PolicyFile *now = NULL;
    TRY(policy_file_create("", &now, error));
    Status status = provenance_record(
        &(Training){.scenarios = &(const Scenario *){&then}, .scenario_count = 1}, now, error);
    *same = json_equal(json_object_get(trained, "checksum"),
                       json_object_get(trace_trained_on(now, 0), "checksum"));
    policy_file_free(now);
    return status;
}

Status records_seen(const PolicyFile *file, const Scenario *scenario, int64_t *seen, Error *error) {
    const Trace *trace = scenario->model.workload.trace;
    size_t count =
        json_array_size(json_object_get(policy_file_section(file, "provenance"), "trained_on"));
    *seen = 0;
    for (size_t i = 0; trace && i < count; i++) {
        const json_t *trained = trace_trained_on(file, i);
        bool same = false;
        TRY(starts_with(scenario, trained, &same, error));
        int64_t used = count_at(trained, "learned_from") + count_at(trained, "validated_on");
        if (same && used > *seen)
            *seen = used;
    }
    return STATUS_OK;
}

Status check_unseen(const char *name, int64_t seen, int64_t first_scored, const Model *model,
                    Error *error) {
    if (seen <= first_scored)
        return STATUS_OK;
    int64_t all = model->workload.trace->count;
    double holdout = floor(1000 * (double)(all - seen) / (double)all) / 1000;
    Status status = error_at(error, name, 0,
                             "it was trained on the first %" PRId64 " of this trace's %" PRId64
                             " tasks, and those from %" PRId64 " on are for scoring; use ",
                             seen, all, first_scored + 1);
    if (holdout > 0)
        error_append(error, "a holdout of at most %g", holdout);
    else
        error_append(error, "another trace");
    return status;
}
