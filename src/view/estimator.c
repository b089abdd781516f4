#include "view/estimator.h"

#include <limits.h>
#include <math.h>

enum {
    WHOLE_CLASS = INT_MIN, /* the band that stands for every hint */
    MEMORY = 4096,         /* tasks that an average spans, so that it follows a drift */
    PRIOR_WEIGHT = 2,      /* tasks that the wider group's mean counts as */
};

static Residual residual_of(double squared_variation) {
    return (Residual){(squared_variation - 1) / (squared_variation + 1),
                      lesser(0.5 * sqrt(squared_variation), 0.5)};
}

Estimator estimator_create(const Model *model, uint64_t seed, Arena *arena) {
    const Observe *observe = &model->observe;
    double mean = model->workload.mean_work;
    double variation = observe->work == WORK_ESTIMATED ? 1
                       : observe->work == WORK_NOISY
                           ? expm1(lesser(observe->work_error * observe->work_error, 50))
                           : 0;
    return (Estimator){.model = model,
                       .arena = arena,
                       .noise = random_stream(seed, STREAM_OBSERVATION, 0),
                       .all = {PRIOR_WEIGHT, mean},
                       .squared_error = {PRIOR_WEIGHT, mean * mean},
                       .squared_estimate = {PRIOR_WEIGHT, mean * mean},
                       .residual = residual_of(variation)};
}

void estimator_free(Estimator *estimator) {
    pair_map_free(&estimator->groups);
}

/* Two bands to each doubling. */
static int band_of(double hint) {
    int exponent;
    double fraction = frexp(hint, &exponent);
    return 2 * exponent + (fraction > M_SQRT1_2);
}

static double shrunk(const Average *group, double prior) {
    return group
               ? (group->count * group->mean + PRIOR_WEIGHT * prior) / (group->count + PRIOR_WEIGHT)
               : prior;
}

static double estimate(const Estimator *estimator, const Task *task) {
    const PairMap *groups = &estimator->groups;
    double work = shrunk(pair_map_get(groups, task->class_id, WHOLE_CLASS), estimator->all.mean);
    if (task->hint > 0)
        work = shrunk(pair_map_get(groups, task->class_id, band_of(task->hint)), work);
    return work;
}

double estimator_believe(Estimator *estimator, const Task *task) {
    const Observe *observe = &estimator->model->observe;
    double sigma = observe->work_error;
    if (observe->work == WORK_NOISY)
        return task->work * exp(sigma * (random_normal(&estimator->noise) - sigma / 2));
    return observe->work == WORK_ESTIMATED ? estimate(estimator, task) : task->work;
}

static void average_add(Average *average, double value) {
    average->count = lesser(average->count + 1, MEMORY);
    average->mean += (value - average->mean) / average->count;
}

static bool add_to_group(Estimator *estimator, const Task *task, int band) {
    Average *group = pair_map_get(&estimator->groups, task->class_id, band);
    if (!group) {
        group = ARENA_NEW(estimator->arena, Average, 1);
        if (!group || !pair_map_add(&estimator->groups, task->class_id, band, group))
            return false;
    }
    average_add(group, task->work);
    return true;
}

bool estimator_learn(Estimator *estimator, const Task *task) {
    double expected = estimate(estimator, task);
    average_add(&estimator->squared_error, (task->work - expected) * (task->work - expected));
    average_add(&estimator->squared_estimate, expected * expected);
    if (estimator->squared_estimate.mean > 0)
        estimator->residual =
            residual_of(estimator->squared_error.mean / estimator->squared_estimate.mean);
    average_add(&estimator->all, task->work);
    return add_to_group(estimator, task, WHOLE_CLASS) &&
           (!(task->hint > 0) || add_to_group(estimator, task, band_of(task->hint)));
}
