/* The tuned rules that need no bands of sizes. */
#include "policy/tuned_rules.h"

#include <math.h>

#include "nn/activation.h"

void shortlist_fill(Shortlist *list, const Decision *decision) {
    list->count = decision_shortlist(decision, MOST_WEIGHED, list->candidate);
    if (decision->model->node_count > MOST_WEIGHED) {
        for (int i = 0; i < list->count; i++)
            list->forecast[i] = decision_forecast(decision, list->candidate[i]);
        return;
    }
    const Forecasts *all = decision_forecasts(decision);
    for (int i = 0; i < list->count; i++) {
        int at = list->candidate[i];
        list->forecast[i] =
            (Forecast){all->wait[at], all->run[at], all->transfer[at], all->finish[at]};
    }
}

/* Counting those ahead has no branch to mispredict, as a sort would. */
VECTORIZED static void order_by_key(const int64_t *keys, int count, int padded, int *order) {
    for (int i = 0; i < count; i++) {
        int64_t ahead = 0;
        for (int j = 0; j < padded; j++)
            ahead += keys[j] < keys[i];
        order[ahead] = i;
    }
}

void shortlist_order(const Shortlist *list, bool slowest_first, Random *random,
                     int order[MOST_WEIGHED + 1]) {
    enum { PAD = 4, PLACE_BITS = 7, RUN_MASK = (1 << 24) - 1 };
    int64_t keys[MOST_WEIGHED + PAD];
    int count = list->count, padded = (count + PAD - 1) / PAD * PAD;
    int turn = random_below(random, count);
    /* The bits of floats that are not negative sort as the floats do. */
    for (int i = 0; i < count; i++) {
        FloatBits wait = {(float)list->forecast[i].wait}, run = {(float)list->forecast[i].run};
        int64_t speed = ((run.bits >> PLACE_BITS) ^ (slowest_first ? RUN_MASK : 0)) & RUN_MASK;
        keys[i] = (int64_t)(wait.bits & INT32_MAX) << 31 | speed << PLACE_BITS |
                  (i < turn ? i + count - turn : i - turn);
    }
    for (int i = count; i < padded; i++)
        keys[i] = INT64_MAX;
    order_by_key(keys, count, padded, order);
}

typedef struct {
    int count; /* of the list that the thresholds were worked out for */
    double threshold[MOST_WEIGHED + 1];
} DiceState;

static Status begin_dice(PolicyRun *run, const Model *model, Error *error) {
    (void)model;
    return (run->state = ARENA_NEW(&run->arena, DiceState, 1)) ? STATUS_OK : error_memory(error);
}

static int choose_dice(PolicyRun *run, const Decision *decision) {
    const Tuning *tuning = run->policy->data;
    const DiceParameters *dice = (const DiceParameters *)tuning->parameters;
    DiceState *state = run->state;
    Shortlist list;
    int order[MOST_WEIGHED + 1];
    shortlist_fill(&list, decision);
    shortlist_order(&list, dice->slowest_first > 0, &run->random, order);
    for (int rank = 0; state->count != list.count && rank < list.count; rank++)
        state->threshold[rank] = exp(
            dice->scale + interpolate(dice->threshold, KNOTS, rank / greater(list.count - 1, 1)));
    state->count = list.count;
    double unit = time_unit(decision->model);
    for (int rank = 0; rank < list.count; rank++)
        if (list.forecast[order[rank]].finish < state->threshold[rank] * unit)
            return list.candidate[order[rank]];
    return dice->last_takes_rest > 0 ? list.candidate[order[list.count - 1]]
                                     : decision_least(decision, RANK_FINISH, &run->random);
}

static int choose_least_cost(PolicyRun *run, const Decision *decision) {
    const Prices *prices = &((const Tuning *)run->policy->data)->setup->prices;
    const double *finish = decision_forecasts(decision)->finish;
    const bool *allowed = decision_allowed(decision);
    Least least = {0};
    for (int i = 0; i < decision->count; i++)
        if (allowed[i])
            least_offer(&least, i, priced_loss(prices, decision, i, finish[i]), &run->random);
    return least.index;
}

/* The growth in half the squares of the backlogs, plus V times the task's share of the loss. */
static int choose_lyapunov(PolicyRun *run, const Decision *decision) {
    const Tuning *tuning = run->policy->data;
    const LyapunovParameters *own = (const LyapunovParameters *)tuning->parameters;
    const Model *model = decision->model;
    const Forecasts *all = decision_forecasts(decision);
    const bool *allowed = decision_allowed(decision);
    double penalty = fast_exp(own->penalty) * time_unit(model);
    double local = fast_exp(own->local_drift), link = fast_exp(own->link_drift);
    Least least = {0};
    for (int i = 0; i < decision->count; i++) {
        if (!allowed[i])
            continue;
        double added = all->run[i] * decision->task->cores / decision_cores(decision, i);
        double drift = added * (decision_backlog(decision, i) + added / 2);
        drift = i == model->node_count ? local * drift
                                       : drift + link * all->transfer[i] * all->transfer[i] / 2;
        double loss = priced_loss(&tuning->setup->prices, decision, i, all->finish[i]);
        least_offer(&least, i, drift + penalty * loss, &run->random);
    }
    return least.index;
}

const Policy DICE = {"dice", .needs = NEED_TIMES, .begin = begin_dice, .choose = choose_dice};
const Policy LEAST_COST = {"least-cost", .needs = NEED_TIMES, .choose = choose_least_cost};
const Policy LYAPUNOV = {"lyapunov", .needs = NEED_TIMES, .choose = choose_lyapunov};
