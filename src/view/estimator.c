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

/* A class's sizes, and how they grow with its hints: a line fitted to log(work) against band. */
typedef struct {
    Average work;
    Average band, log_work, variance, covariance;
    Average growth; /* of growth_at, over its tasks */
    double slope, log_largest;
} Sizes;

/* It stops at twice the largest task, so that an absurd hint does no lasting harm. */
static double growth_at(const Sizes *sizes, int band) {
    return exp(lesser(sizes->slope * (band - sizes->band.mean),
                      M_LN2 + sizes->log_largest - sizes->log_work.mean));
}

static double estimate(const Estimator *estimator, const Task *task) {
    const PairMap *groups = &estimator->groups;
    const Sizes *sizes = pair_map_get(groups, task->class_id, WHOLE_CLASS);
    double mean = shrunk(sizes ? &sizes->work : NULL, estimator->all.mean);
    if (!(task->hint > 0))
        return mean;
    int band = band_of(task->hint);
    if (sizes && sizes->slope > 0)
        mean *= growth_at(sizes, band) / sizes->growth.mean;
    return shrunk(pair_map_get(groups, task->class_id, band), mean);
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

/* The slope is from none to that of work in proportion to the hint, and starts near none. */
static void fit_slope(Sizes *sizes, int band, double work) {
    const double proportional = M_LN2 / 2, damping = 8;
    double log_work = log(work), offset = band - sizes->band.mean;
    average_add(&sizes->band, band);
    average_add(&sizes->log_work, log_work);
    average_add(&sizes->variance, offset * (band - sizes->band.mean));
    average_add(&sizes->covariance, offset * (log_work - sizes->log_work.mean));
    double slope = sizes->covariance.mean / (sizes->variance.mean + damping / sizes->band.count);
    sizes->slope = greater(lesser(slope, proportional), 0);
    sizes->log_largest = sizes->band.count > 1 ? greater(sizes->log_largest, log_work) : log_work;
    average_add(&sizes->growth, growth_at(sizes, band));
}

/* NULL if memory ran out. */
static void *group_of(Estimator *estimator, const Task *task, int band, size_t size) {
    void *group = pair_map_get(&estimator->groups, task->class_id, band);
    if (group)
        return group;
    group = arena_allocate(estimator->arena, 1, size);
    return group && pair_map_add(&estimator->groups, task->class_id, band, group) ? group : NULL;
}

bool estimator_learn(Estimator *estimator, const Task *task) {
    double expected = estimate(estimator, task);
    average_add(&estimator->squared_error, (task->work - expected) * (task->work - expected));
    average_add(&estimator->squared_estimate, expected * expected);
    if (estimator->squared_estimate.mean > 0)
        estimator->residual =
            residual_of(estimator->squared_error.mean / estimator->squared_estimate.mean);
    average_add(&estimator->all, task->work);
    Sizes *sizes = group_of(estimator, task, WHOLE_CLASS, sizeof *sizes);
    if (!sizes)
        return false;
    average_add(&sizes->work, task->work);
    if (!(task->hint > 0))
        return true;
    int band = band_of(task->hint);
    Average *alike = group_of(estimator, task, band, sizeof *alike);
    if (alike)
        average_add(alike, task->work);
    if (task->work > 0)
        fit_slope(sizes, band, task->work);
    return alike;
}
