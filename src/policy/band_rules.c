/* The tuned rules that give each node a band of task sizes: sita, and the two built on it. */
#include <math.h>
#include <stdlib.h>

#include "policy/tuned_rules.h"

typedef struct {
    int count;
    int *node;             /* [count] the owner of each band, smallest tasks first */
    double *edge;          /* [count + 1] positions in the size table */
    double *value;         /* [count + 1] fpi: a candidate's price; card: a band's threshold */
    double *middle;        /* [count] card: the position halfway through each band */
    double sharers_weight; /* fpi */
} Bands;

static const Tuning *tuning_of(const PolicyRun *run) {
    return run->policy->data;
}

static double knot_value(const float knots[KNOTS], int band, int count) {
    return lesser(greater(interpolate(knots, KNOTS, band / greater(count - 1, 1)), -30), 30);
}

static int slower_first(const void *left, const void *right, void *context) {
    const Node *nodes = context;
    int a = *(const int *)left, b = *(const int *)right;
    return nodes[a].speed != nodes[b].speed ? (nodes[a].speed < nodes[b].speed ? -1 : 1) : a - b;
}

static int faster_first(const void *left, const void *right, void *context) {
    return slower_first(right, left, context);
}

static Status begin_bands(PolicyRun *run, const Model *model, Error *error) {
    const SitaParameters *sita = (const SitaParameters *)tuning_of(run)->parameters;
    bool by_wait = sita->order == ORDER_LEAST_WAIT_FIRST;
    int count = model->node_count;
    Bands *bands = run->state = ARENA_NEW(&run->arena, Bands, 1);
    if (bands)
        *bands = (Bands){count,
                         ARENA_NEW(&run->arena, int, count),
                         ARENA_NEW(&run->arena, double, count + 1),
                         ARENA_NEW(&run->arena, double, count + 1),
                         ARENA_NEW(&run->arena, double, count),
                         0};
    if (!bands || run->arena.failed)
        return error_memory(error);
    for (int i = 0; i < count; i++)
        bands->node[i] = i;
    qsort_r(bands->node, (size_t)count, sizeof(int),
            sita->order == ORDER_FASTEST_FIRST ? faster_first : slower_first, model->nodes);
    for (int i = 0; i < count; i++)
        bands->edge[i + 1] =
            bands->edge[i] + exp(knot_value(sita->width, i, count)) *
                                 (by_wait ? 1 : node_capacity(&model->nodes[bands->node[i]]));
    for (int i = 1; i <= count; i++)
        bands->edge[i] /= bands->edge[count];
    return STATUS_OK;
}

/* The last of the ascending `marks` that the task's size has reached, or -1. */
static int last_reached(PolicyRun *run, const Decision *decision, const double *marks, int count) {
    double position =
        size_position(&tuning_of(run)->setup->sizes, task_size(decision), &run->random);
    int low = -1;
    for (int high = count; high - low > 1;) {
        int middle = (low + high) / 2;
        *(marks[middle] <= position ? &low : &high) = middle;
    }
    return low;
}

static int if_allowed(PolicyRun *run, const Decision *decision, int node) {
    return decision_allows(decision, node) ? node
                                           : decision_least(decision, RANK_FINISH, &run->random);
}

static int choose_sita(PolicyRun *run, const Decision *decision) {
    const Bands *bands = run->state;
    int band = last_reached(run, decision, bands->edge + 1, bands->count - 1) + 1;
    return if_allowed(run, decision, bands->node[band]);
}

/* A node's price is c lambda / (2 (1 - rho)), with its arrival rate and load under sita. */
static Status begin_fpi(PolicyRun *run, const Model *model, Error *error) {
    TRY(begin_bands(run, model, error));
    const FpiParameters *fpi = (const FpiParameters *)tuning_of(run)->parameters;
    const float *tasks = tuning_of(run)->setup->sizes.tasks;
    Bands *bands = run->state;
    const double fullest = 0.95;
    double load = lesser(model->workload.offered_load, fullest);
    for (int i = 0; i < bands->count; i++) {
        double from = bands->edge[i], to = bands->edge[i + 1];
        double share = node_capacity(&model->nodes[bands->node[i]]) / model->capacity;
        double rho = lesser(load * (to - from) / share, fullest);
        double lambda =
            load * model->capacity / model->mean_speed *
            (interpolate(tasks, SIZE_STEPS + 1, to) - interpolate(tasks, SIZE_STEPS + 1, from));
        int cores = model->nodes[bands->node[i]].cores;
        bands->value[bands->node[i]] =
            exp(fpi->weight + knot_value(fpi->node_weight, i, bands->count)) * lambda /
            (2 * (1 - rho) * cores);
    }
    bands->sharers_weight = expf(fpi->sharers_weight);
    bands->value[bands->count] = expf(fpi->weight + fpi->local_weight);
    return STATUS_OK;
}

static int choose_fpi(PolicyRun *run, const Decision *decision) {
    const Bands *bands = run->state;
    const Model *model = decision->model;
    double per_unit = 1 / time_unit(model);
    Shortlist list;
    shortlist_fill(&list, decision);
    Least least = {0};
    for (int i = 0; i < list.count; i++) {
        const Forecast *own = &list.forecast[i];
        int node = list.candidate[i];
        double price = bands->value[node] * per_unit;
        double cost = own->finish + price * own->run * (2 * own->wait + own->run);
        /* Tasks that share a core slow each other by the same amount. */
        if (node < model->node_count && discipline_shares_cores(model->nodes[node].discipline))
            cost += bands->sharers_weight * (own->finish - own->transfer - own->run);
        least_offer(&least, node, cost, &run->random);
    }
    return least.index;
}

static Status begin_card(PolicyRun *run, const Model *model, Error *error) {
    TRY(begin_bands(run, model, error));
    const CardParameters *card = (const CardParameters *)tuning_of(run)->parameters;
    Bands *bands = run->state;
    for (int i = 0; i < bands->count; i++) {
        bands->middle[i] = (bands->edge[i] + bands->edge[i + 1]) / 2;
        bands->value[i] =
            exp(card->scale + knot_value(card->threshold, i, bands->count)) *
            interpolate(tuning_of(run)->setup->sizes.size, SIZE_STEPS + 1, bands->middle[i]);
    }
    return STATUS_OK;
}

static int choose_card(PolicyRun *run, const Decision *decision) {
    const CardParameters *card = (const CardParameters *)tuning_of(run)->parameters;
    const Bands *bands = run->state;
    int band = last_reached(run, decision, bands->middle, bands->count);
    int lower = band < 0 ? 0 : band, upper = band + 1 < bands->count ? band + 1 : band;
    double threshold = bands->value[lower] * time_unit(decision->model);
    if (card->sita.order != ORDER_LEAST_WAIT_FIRST) {
        bool fits = decision_forecast(decision, bands->node[lower]).wait <= threshold;
        return if_allowed(run, decision, bands->node[fits ? lower : upper]);
    }
    Shortlist list;
    int order[MOST_WEIGHED + 1];
    shortlist_fill(&list, decision);
    shortlist_order(&list, false, &run->random, order);
    lower = order[(int64_t)lower * list.count / bands->count];
    upper = order[(int64_t)upper * list.count / bands->count];
    return list.candidate[list.forecast[lower].wait <= threshold ? lower : upper];
}

/* Only a node that is not allowed makes sita look at the times. */
const Policy SITA = {"sita", .needs = NEED_TIMES, .begin = begin_bands, .choose = choose_sita};
const Policy FPI = {"fpi", .needs = NEED_TIMES, .begin = begin_fpi, .choose = choose_fpi};
const Policy CARD = {"card", .needs = NEED_TIMES, .begin = begin_card, .choose = choose_card};
