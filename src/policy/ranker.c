#include "policy/ranker.h"

#include <math.h>
#include <string.h>

#include "nn/activation.h"
#include "policy/batch_plan.h"
#include "policy/hold_plan.h"

typedef float Block __attribute__((vector_size(BLOCK * sizeof(float))));
typedef int32_t BlockBits __attribute__((vector_size(sizeof(Block))));

typedef struct {
    Slate slate; /* first, so that a run's state serves as one */
    const RankerWeights *weights;
    BatchPlan batch;
    HoldPlan held;
} RankerState;

VECTORIZED static void score_candidates(const RankerWeights *weights, const Slate *slate,
                                        float *restrict scores) {
    const uint64_t of_candidates = (UINT64_C(1) << CANDIDATE_INPUTS) - 1;
    float bias[RANKER_UNITS] = {0};
    for (uint64_t left = slate->used & ~of_candidates; left; left &= left - 1) {
        int input = __builtin_ctzll(left);
#pragma omp simd
        for (int unit = 0; unit < RANKER_UNITS; unit++)
            bias[unit] += weights->input[input][unit] * slate->shared[input];
    }
    for (int from = 0; from < slate->count; from += BLOCK) {
        Block sums[RANKER_UNITS], x;
        memcpy(&x, &slate->inputs[0][from], sizeof x);
        for (int unit = 0; unit < RANKER_UNITS; unit++)
            sums[unit] = weights->input[0][unit] * x + bias[unit];
        for (uint64_t left = slate->used & (of_candidates - 1); left; left &= left - 1) {
            int input = __builtin_ctzll(left);
            memcpy(&x, &slate->inputs[input][from], sizeof x);
            for (int unit = 0; unit < RANKER_UNITS; unit++)
                sums[unit] += weights->input[input][unit] * x;
        }
        /* The activation is max(x, 0), by masking with the sign bit. */
        for (int unit = 0; unit < RANKER_HIDDEN; unit++) {
            BlockBits bits = (BlockBits)sums[HEADS + unit];
            x = (Block)(bits & ~(bits >> 31));
            for (int head = 0; head < HEADS; head++)
                sums[head] += weights->output[unit][head] * x;
        }
        Block of_delay = sums[HEAD_DELAY], of_run = sums[HEAD_RUN];
        float heads[HEADS][BLOCK];
        memcpy(heads[HEAD_DELAY], &of_delay, sizeof x);
        memcpy(heads[HEAD_RUN], &of_run, sizeof x);
#pragma omp simd
        for (int k = 0; k < BLOCK; k++) {
            int i = from + k;
            float delay = slate->finish[i] - slate->run[i];
            scores[i] = (delay > 0 ? delay : 0) * fast_exp(heads[HEAD_DELAY][k]) +
                        slate->run[i] * fast_exp(heads[HEAD_RUN][k]) + slate->expense[i];
        }
    }
}

/* Ties are broken at random. */
static int least_score(const float *scores, int count, Random *random) {
    float best = INFINITY;
    for (int i = 0; i < count; i++)
        best = scores[i] < best ? scores[i] : best;
    uint64_t tied = 0;
    for (int i = 0; i < count; i++)
        tied |= (uint64_t)(scores[i] <= best) << i;
    if (!tied)
        return 0;
    if (tied & (tied - 1))
        for (int skip = random_below(random, __builtin_popcountll(tied)); skip > 0; skip--)
            tied &= tied - 1;
    return __builtin_ctzll(tied);
}

/* Gives a place on the slate. */
static int rank(PolicyRun *run, const Decision *decision) {
    const Tuning *tuning = run->policy->data;
    RankerState *state = run->state;
    float scores[MOST_LISTED];
    slate_describe(&state->slate, decision, tuning->setup, &run->random);
    score_candidates(state->weights, &state->slate, scores);
    return least_score(scores, state->slate.count, &run->random);
}

static int rank_or_hold(PolicyRun *run, const Decision *decision) {
    RankerState *state = run->state;
    int at = hold_plan_show(&state->held, &state->slate, decision);
    return hold_plan_answer(&state->held, &state->slate, decision,
                            at < 0 ? rank(run, decision) : at);
}

static int rank_in_batch(PolicyRun *run, const Decision *decision) {
    RankerState *state = run->state;
    batch_plan_show(&state->batch, &state->slate, decision);
    int node = state->slate.candidate[rank(run, decision)];
    state->batch.ahead[node]++;
    return node;
}

static int choose(PolicyRun *run, const Decision *decision) {
    const Setup *setup = ((const Tuning *)run->policy->data)->setup;
    Slate *slate = run->state;
    slate_list(slate, decision, setup, &run->random);
    if (setup->hold)
        return rank_or_hold(run, decision);
    return uses_input(slate->used, INPUT_CLAIMS) ? rank_in_batch(run, decision)
                                                 : slate->candidate[rank(run, decision)];
}

static bool is_greedy(const RankerWeights *weights) {
    bool greedy = true;
    for (int head = 0; head < HEADS; head++) {
        for (int input = 0; input < INPUT_COUNT; input++)
            greedy &= weights->input[input][head] == 0;
        for (int unit = 0; unit < RANKER_HIDDEN; unit++)
            greedy &= weights->output[unit][head] == 0;
    }
    return greedy;
}

static Status begin(PolicyRun *run, const Model *model, Error *error) {
    const Tuning *tuning = run->policy->data;
    static const RankerWeights UNTRAINED;
    RankerState *state = run->state = ARENA_NEW(&run->arena, RankerState, 1);
    if (!state)
        return error_memory(error);
    Slate *slate = &state->slate;
    bool strange = tuning->setup->strange_kinds >> model_kind(model) & 1;
    state->weights = strange ? &UNTRAINED
                             : (const RankerWeights *)tuning->parameters +
                                   ranker_set(model, tuning->setup->hold);
    /* Greedy choices, made shortest first, would leave the slow nodes to the large tasks. */
    if (!tuning->setup->hold && is_greedy(state->weights))
        run->order = OFFER_OLDEST_FIRST;
    slate_begin(slate, model, tuning->setup);
    slate->target = (float)tuning->setup->prices.tail * fast_exp(state->weights->target);
    return STATUS_OK;
}

const Policy RANKER = {"ranker", .kind = POLICY_AGENT, .needs = NEED_TIMES, .begin = begin,
                       .choose = choose};
