#include "policy/ranker.h"

#include <math.h>
#include <string.h>

#include "nn/activation.h"

typedef float Block __attribute__((vector_size(BLOCK * sizeof(float))));
typedef int32_t BlockBits __attribute__((vector_size(sizeof(Block))));

typedef struct {
    Slate slate; /* first, so that a run's state serves as one */
    const RankerWeights *weights;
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

/* Of the candidates that `barred` has no bit for. Ties are broken at random. */
static int least_score(const float *scores, int count, uint64_t barred, Random *random) {
    float best = INFINITY;
    for (int i = 0; i < count; i++) {
        float score = barred >> i & 1 ? INFINITY : scores[i];
        best = score < best ? score : best;
    }
    uint64_t tied = 0;
    for (int i = 0; i < count; i++)
        tied |= (uint64_t)(scores[i] <= best) << i;
    tied &= ~barred;
    if (!tied)
        return __builtin_ctzll(~barred);
    if (tied & (tied - 1))
        for (int skip = random_below(random, __builtin_popcountll(tied)); skip > 0; skip--)
            tied &= tied - 1;
    return __builtin_ctzll(tied);
}

static int rank(PolicyRun *run, const Decision *decision, uint64_t barred) {
    const Tuning *tuning = run->policy->data;
    RankerState *state = run->state;
    Slate *slate = &state->slate;
    float scores[MOST_LISTED];
    slate_describe(slate, decision, tuning->setup, &run->random);
    score_candidates(state->weights, slate, scores);
    return slate->candidate[least_score(scores, slate->count, barred, &run->random)];
}

/* Holding is one more candidate. It stands for the busy one with the earliest finish, behind the
 * shorter tasks that are held too. Joining a queue that is no distance away gains nothing over
 * holding, so those candidates are barred. */
static int rank_or_hold(PolicyRun *run, const Decision *decision) {
    enum { MOST_PASSED = 8 };
    const Model *model = decision->model;
    Slate *slate = run->state;
    int count = slate->count, busy = -1;
    uint64_t barred = 0;
    for (int i = 0; i < count; i++) {
        int candidate = slate->candidate[i];
        if (decision_free_cores(decision, candidate) >= decision->task->cores)
            continue;
        busy = busy < 0 || slate->finish[i] < slate->finish[busy] ? i : busy;
        if (!model->has_transfers && candidate < model->node_count &&
            !discipline_shares_cores(model->nodes[candidate].discipline))
            barred |= UINT64_C(1) << i;
    }
    if (busy < 0 || !decision->may_hold)
        return rank(run, decision, 0);
    if (barred == (UINT64_C(1) << count) - 1)
        return ANSWER_HOLD_REST;
    if (slate->passed_at != decision->now) {
        slate->passed_at = decision->now;
        slate->passed = 0;
        slate->passed_size = 0;
    }
    float behind = (float)(slate->passed_size * model->mean_speed / model->capacity);
    slate->candidate[count] = ANSWER_HOLD;
    slate->wait[count] = slate->wait[busy] + behind;
    slate->run[count] = slate->run[busy];
    slate->finish[count] = slate->finish[busy] + behind;
    slate->count++;
    int answer = rank(run, decision, barred);
    if (answer != ANSWER_HOLD)
        return answer;
    slate->passed_size += task_size(decision);
    return ++slate->passed < MOST_PASSED ? ANSWER_HOLD : ANSWER_HOLD_REST;
}

static int choose(PolicyRun *run, const Decision *decision) {
    Slate *slate = run->state;
    slate_list(slate, decision, &run->random);
    if (!uses_input(slate->used, INPUT_HOLD))
        return rank(run, decision, 0);
    slate->holding -= !decision->batch_count && slate->holding > 0;
    int answer = rank_or_hold(run, decision);
    slate->holding += answer < 0;
    return answer;
}

static Status begin(PolicyRun *run, const Model *model, Error *error) {
    const Tuning *tuning = run->policy->data;
    static const RankerWeights UNTRAINED;
    RankerState *state = run->state = ARENA_NEW(&run->arena, RankerState, 1);
    if (!state)
        return error_memory(error);
    Slate *slate = &state->slate;
    bool strange = tuning->setup->strange_kinds >> model_kind(model) & 1;
    state->weights =
        strange ? &UNTRAINED : (const RankerWeights *)tuning->parameters + ranker_set(model);
    slate_begin(slate, model, tuning->setup);
    slate->target = (float)tuning->setup->prices.tail * fast_exp(state->weights->target);
    return STATUS_OK;
}

const Policy RANKER = {"ranker", .kind = POLICY_AGENT, .needs = NEED_TIMES, .begin = begin,
                       .choose = choose};
