#include "study/env/features.h"

#include <string.h>

#include "nn/activation.h"

typedef enum {
    SHOWN_WORK,
    SHOWN_CPU_SHARE,
    SHOWN_DATA,
    SHOWN_URGENCY,
    SHOWN_CORES,
    SHOWN_COMPUTE_WAIT,
    SHOWN_SEND_WAIT,
    SHOWN_WAIT, /* from here on, each has a value per candidate */
    SHOWN_RUN,
    SHOWN_TRANSFER,
    SHOWN_FINISH,
    SHOWN_HELD,
    SHOWN_SPEED,
    SHOWN_BACKLOG,
    SHOWN_COST,
    SHOWN_ENERGY,
    SHOWN_COUNT
} Shown;

typedef enum { IN_ONES, IN_TIME, IN_RATE, IN_WORK, IN_DATA, IN_SPEED } Measure;

static const struct {
    const char *name;
    Measure measure;
} SHOWN[SHOWN_COUNT] = {
    [SHOWN_WORK] = {"work", IN_WORK},
    [SHOWN_CPU_SHARE] = {"cpu_share", IN_ONES},
    [SHOWN_DATA] = {"data", IN_DATA},
    [SHOWN_URGENCY] = {"urgency", IN_RATE},
    [SHOWN_CORES] = {"cores", IN_ONES},
    [SHOWN_COMPUTE_WAIT] = {"compute_wait", IN_TIME},
    [SHOWN_SEND_WAIT] = {"send_wait", IN_TIME},
    [SHOWN_WAIT] = {"wait", IN_TIME},
    [SHOWN_RUN] = {"run", IN_TIME},
    [SHOWN_TRANSFER] = {"transfer", IN_TIME},
    [SHOWN_FINISH] = {"finish", IN_TIME},
    [SHOWN_HELD] = {"held", IN_ONES},
    [SHOWN_SPEED] = {"speed", IN_SPEED},
    [SHOWN_BACKLOG] = {"backlog", IN_TIME},
    [SHOWN_COST] = {"cost", IN_ONES},
    [SHOWN_ENERGY] = {"energy", IN_ONES},
};

static const FeatureChoice DEFAULTS[] = {{"work", 0},    {"cpu_share", 0}, {"data", 0},
                                         {"urgency", 0}, {"wait", 0},      {"run", 0},
                                         {"finish", 0},  {"held", 0}};

double env_time_unit(const Model *model) {
    double seconds = greater(model->mean_run_time, model->slot);
    return seconds > 0 ? seconds : 1;
}

static double typical(Measure measure, const Model *model) {
    const double units[] = {[IN_ONES] = 1,
                            [IN_TIME] = env_time_unit(model),
                            [IN_RATE] = 1 / env_time_unit(model),
                            [IN_WORK] = model->workload.mean_work,
                            [IN_DATA] = model->workload.mean_data,
                            [IN_SPEED] = model->mean_speed};
    return units[measure] > 0 ? units[measure] : 1;
}

Status env_features_choose(EnvFeatures *features, const Model *model, const FeatureChoice *choices,
                           int count, Error *error) {
    if (count == 0) {
        choices = DEFAULTS;
        count = COUNT_OF(DEFAULTS);
    }
    _Static_assert((int)SHOWN_COUNT <= (int)MAX_ENV_FEATURES, "each may be chosen once");
    *features = (EnvFeatures){0};
    for (const FeatureChoice *choice = choices; choice < choices + count; choice++) {
        int kind = names_find(NAMES_OF(SHOWN), choice->name);
        if (kind < 0) {
            (void)error_input(error, "there is no feature called '%s'", choice->name);
            names_suggest(NAMES_OF(SHOWN), choice->name, error);
            return STATUS_BAD_INPUT;
        }
        for (int i = 0; i < features->count; i++)
            if (features->of[i].kind == kind)
                return error_input(error, "the feature '%s' is named twice", choice->name);
        if (choice->unit != 0 && !(choice->unit > 1e-300 && choice->unit < 1e300))
            return error_input(error, "the unit of '%s' must be a positive number", choice->name);
        double unit = choice->unit != 0 ? choice->unit : typical(SHOWN[kind].measure, model);
        features->of[features->count++] =
            (EnvFeature){SHOWN[kind].name, kind, kind >= SHOWN_WAIT, unit, 1 / unit};
        features->width += kind >= SHOWN_WAIT ? model->candidate_count : 1;
    }
    return STATUS_OK;
}

VECTORIZED void env_compress(float *values, size_t count) {
    const float beyond_cap = 1e6F;
    for (size_t i = 0; i < count; i++) {
        float ratio = values[i] < beyond_cap ? values[i] : beyond_cap;
        float shown = fast_log(1 + (ratio > 0 ? ratio : 0));
        values[i] = shown < ENV_FEATURE_CAP ? shown : ENV_FEATURE_CAP;
    }
}

ALWAYS_INLINE double value_of_task(Shown kind, const Decision *decision) {
    const Task *task = decision->task;
    switch (kind) {
    case SHOWN_WORK:
        return task->work;
    case SHOWN_CPU_SHARE:
        return task->cpu_share;
    case SHOWN_DATA:
        return task->data;
    case SHOWN_URGENCY:
        return 1 / greater(task->arrival + task->deadline - decision->now, 0);
    case SHOWN_CORES:
        return task->cores;
    case SHOWN_COMPUTE_WAIT:
        return decision->count > decision->model->node_count ? decision_compute_wait(decision) : 0;
    default:
        return decision_send_wait(decision);
    }
}

static double value_of_candidate(Shown kind, const Decision *decision, int candidate) {
    switch (kind) {
    case SHOWN_HELD:
        return decision_held(decision, candidate);
    case SHOWN_SPEED:
        return decision_speed(decision, candidate);
    case SHOWN_BACKLOG:
        return decision_backlog(decision, candidate);
    case SHOWN_COST:
        return decision_expense(decision, candidate).cost;
    default:
        return decision_expense(decision, candidate).energy;
    }
}

enum { VECTOR = 4 };

ALWAYS_INLINE void scale_run(const void *from, bool are_ints, int count, double per_unit,
                             float *restrict values) {
#pragma omp simd
    for (int i = 0; i < count; i++)
        values[i] =
            (float)((are_ints ? ((const int *)from)[i] : ((const double *)from)[i]) * per_unit);
}

/* In whole vectors, of which the last may overlap the one before. */
ALWAYS_INLINE void scale(const void *from, bool are_ints, int count, double per_unit,
                         float *values) {
    const ptrdiff_t size = are_ints ? sizeof(int) : sizeof(double), last = count - VECTOR;
    if (last < 0) {
        scale_run(from, are_ints, count, per_unit, values);
        return;
    }
    for (ptrdiff_t at = 0; at < last; at += VECTOR)
        scale_run((const char *)from + at * size, are_ints, VECTOR, per_unit, values + at);
    scale_run((const char *)from + last * size, are_ints, VECTOR, per_unit, values + last);
}

VECTORIZED static void gather(const EnvFeatures *features, const Decision *decision,
                              float *values) {
    const Forecasts *all = decision_forecasts(decision);
    const double *const times[] = {all->wait, all->run, all->transfer, all->finish};
    const int count = decision->count, nodes = decision->model->node_count;
    for (const EnvFeature *feature = features->of; feature < features->of + features->count;
         feature++) {
        const Shown kind = feature->kind;
        const double per_unit = feature->per_unit;
        if (kind < SHOWN_WAIT) {
            *values++ = (float)(value_of_task(kind, decision) * per_unit);
            continue;
        }
        int done = kind <= SHOWN_FINISH ? count : kind == SHOWN_HELD ? nodes : 0;
        if (kind == SHOWN_HELD)
            scale(decision_held_by_nodes(decision), true, done, per_unit, values);
        else if (kind <= SHOWN_FINISH)
            scale(times[kind - SHOWN_WAIT], false, done, per_unit, values);
        for (; done < count; done++)
            values[done] = (float)(value_of_candidate(kind, decision, done) * per_unit);
        values += count;
    }
}

void env_features_gather(const EnvFeatures *features, const Decision *decision, float *values) {
    if (decision)
        gather(features, decision, values);
    else
        memset(values, 0, features->width * sizeof *values);
}

void env_features_read(const EnvFeatures *features, const Decision *decision, float *values) {
    env_features_gather(features, decision, values);
    env_compress(values, features->width);
}

void env_mask_read(const Model *model, const Decision *decision, int8_t *mask) {
    if (!decision || decision->all_allowed)
        memset(mask, 1, model->candidate_count);
    else
        memcpy(mask, decision_allowed(decision), model->candidate_count);
}
