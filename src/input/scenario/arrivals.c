/* When a class's tasks arrive, and when they stop. */
#include "input/scenario/reader.h"

/* In the order of ArrivalProcess. */
static const char *const PROCESSES[] = {"poisson",   "batches", "periodic",
                                        "bernoulli", "bursty",  NULL};
static const char *const KEYS_OF_PROCESS[] = {
    "rate ",
    "rate every ",
    "rate every ",
    "probability rate every ",
    "rate burst_ratio burst_length calm_length ",
};

static const Arrivals DEFAULTS = {.burst_ratio = 10, .burst_length = 1, .calm_length = 10};

static const Field FIELDS[] = {
    CHOICE(Arrivals, process, "process", PROCESSES),
    POSITIVE(Arrivals, rate, "rate", .quantity = QUANTITY_FREQUENCY),
    POSITIVE(Arrivals, every, "every", .quantity = QUANTITY_TIME),
    POSITIVE(Arrivals, probability, "probability", .max = 1),
    NUMBER(Arrivals, burst_ratio, "burst_ratio", .min = 1),
    POSITIVE(Arrivals, burst_length, "burst_length", .quantity = QUANTITY_TIME),
    POSITIVE(Arrivals, calm_length, "calm_length", .quantity = QUANTITY_TIME),
};

/* Leaves one of the ways to say how many tasks come: `load`, `rate` or the process's own key. */
static Status settle_intensity(Reader *reader, Setting *workload, Setting *map,
                               ArrivalProcess process) {
    const char *own_key = process == ARRIVALS_PERIODIC ? "every" : "probability";
    TRY(settle_rivals(reader, workload, "load", map, "rate"));
    TRY(settle_rivals(reader, workload, "load", map, own_key));
    TRY(settle_rivals(reader, map, "rate", map, own_key));
    if (setting_find(workload, "load") || setting_find(map, "rate") || setting_find(map, own_key))
        return STATUS_OK;
    return setting_error(reader->error, map ? map : workload,
                         "%s does not say how often tasks come; add 'load: 0.8', or under "
                         "'arrivals' %s",
                         workload->path,
                         process == ARRIVALS_BERNOULLI  ? "'probability: 0.3'"
                         : process == ARRIVALS_PERIODIC ? "'every: 1 s'"
                                                        : "'rate: 10'");
}

Status read_arrivals(Reader *reader, Setting *workload, TaskClass *class) {
    Setting *map = setting_child(workload, "arrivals");
    Arrivals all_keys = DEFAULTS;
    TRY(read_fields(reader, map, FIELDS_OF(FIELDS), &all_keys));
    ArrivalProcess process = all_keys.process;
    TRY(keep_keys_of_kind(reader, map, "process", PROCESSES[process], KEYS_OF_PROCESS[process]));
    TRY(settle_intensity(reader, workload, map, process));
    if (!setting_find(workload, "load"))
        class->load = 0;
    class->arrivals = DEFAULTS;
    TRY(read_fields(reader, map, FIELDS_OF(FIELDS), &class->arrivals));
    if ((process == ARRIVALS_BATCHES || process == ARRIVALS_BERNOULLI) && reader->model->slot == 0)
        TRY(require_key(reader, map, "every", "1 s"));
    if (!setting_find(workload, "tasks") && !setting_find(workload, "duration"))
        return setting_error(reader->error, workload,
                             "%s does not say when arrivals stop; add 'tasks: 10000' or "
                             "'duration: 60 s'",
                             workload->path);
    return STATUS_OK;
}
