/* The ranker: where its training starts, and how its weights move. */
#include <string.h>

#include "learn/evolution.h"
#include "learn/whitening.h"

/* 0 if no subject uses the set. */
static uint64_t inputs_used(const Evolution *evolution, int set) {
    uint64_t used = 0;
    for (int i = 0; i < evolution->course.count; i++) {
        const Model *model = evolution->course.subjects[i].model;
        used |= ranker_set(model) == set ? ranker_inputs_used(model, &evolution->setup) : 0;
    }
    return used;
}

/* Nothing reaches the heads, so this is earliest-finish. */
static void start_greedy(RankerWeights *weights, uint64_t used, uint64_t seed) {
    Random random = random_stream(seed, STREAM_LEARNER, UINT32_MAX);
    for (int input = 0; input < INPUT_COUNT; input++)
        for (int unit = HEADS; uses_input(used | INPUTS_OF_ALL, input) && unit < RANKER_UNITS;
             unit++)
            weights->input[input][unit] = (float)(0.25 * random_normal(&random));
}

enum { ADVICE_LEVELS = 7 };

/* Queueing theory's advice: work costs most on a node that is the only one free, and with deadlines
 * it pays to give up on a task that would sink others. */
static void advise(RankerWeights *weights, uint64_t used, int index) {
    float strength = 0.1f * (float)(index * (index + 1)) / 2;
    if (uses_input(used, INPUT_LATE) && index % 2 == 0) {
        weights->input[INPUT_ONE][HEAD_RUN] = 2 * strength;
        weights->input[INPUT_LOCAL][HEAD_RUN] =
            uses_input(used, INPUT_LOCAL) ? -0.6f * strength : 0;
        weights->input[INPUT_LATE][HEAD_DELAY] = index ? 0.5f : 0;
        return;
    }
    weights->input[INPUT_COVER][HEAD_RUN] = -strength;
    weights->input[INPUT_ONE][HEAD_RUN] = strength;
}

/* Keep each task under the target; one that cannot be should leave the fast nodes to those that
 * can. */
static void aim_at_tail(RankerWeights *weights, int variant) {
    enum { UNIT = RANKER_HIDDEN - 1 };
    weights->target = variant % 2 ? -0.3f : -0.1f;
    weights->input[INPUT_OVER_TARGET][HEAD_DELAY] = weights->input[INPUT_OVER_TARGET][HEAD_RUN] = 1;
    int push = (variant - 1) / 2;
    if (!push)
        return;
    for (int input = 0; input < INPUT_COUNT; input++)
        weights->input[input][HEADS + UNIT] = 0;
    weights->input[INPUT_SPEED][HEADS + UNIT] = 1;
    weights->input[INPUT_OVER_TARGET][HEADS + UNIT] = 1.5f;
    weights->input[INPUT_ONE][HEADS + UNIT] = -1.5f;
    weights->output[UNIT][HEAD_DELAY] = 0;
    weights->output[UNIT][HEAD_RUN] = 0.3f * (float)push;
}

/* Aims at a tail, is more reluctant to hold, or puts some chance in the choice. Returns how many
 * such variants there are, counting variant 0, which changes nothing. */
static int vary(RankerWeights *weights, uint64_t used, int variant) {
    RankerInput input = uses_input(used, INPUT_HOLD) ? INPUT_HOLD : INPUT_CHANCE;
    if (uses_input(used, INPUT_OVER_TARGET)) {
        if (variant)
            aim_at_tail(weights, variant);
        return 9;
    }
    if (!uses_input(used, input))
        return 1;
    for (int head = 0; head < HEADS; head++)
        weights->input[input][head] += 0.1f * (float)(variant * variant);
    return 4;
}

/* Earliest-finish, then with more and more advice, then the shipped policy; each in its variants.
 */
static bool start(const Evolution *evolution, int index, float *parameters) {
    const RankerWeights *shipped = (const RankerWeights *)evolution->shipped;
    int bases = ADVICE_LEVELS + (shipped != NULL), base = index % bases, variant = index / bases;
    bool exists = false;
    for (int set = 0; set < RANKER_SETS; set++) {
        RankerWeights *weights = (RankerWeights *)parameters + set;
        uint64_t used = inputs_used(evolution, set);
        if (shipped && (base == ADVICE_LEVELS || !used)) {
            *weights = shipped[set];
        } else {
            start_greedy(weights, used, evolution->course.seed);
            advise(weights, used, used ? base : 0);
        }
        exists |= variant < vary(weights, used, variant);
    }
    return exists;
}

/* A weight that the training never sees at work would only drift. */
static void scale(const Evolution *evolution, float *scales) {
    for (int set = 0; set < RANKER_SETS; set++) {
        RankerWeights *weights = (RankerWeights *)scales + set;
        uint64_t used = inputs_used(evolution, set);
        weights->target = uses_input(used, INPUT_OVER_TARGET) ? 0.3f : 0;
        for (int input = 0; input < INPUT_COUNT; input++)
            if (uses_input(used, input))
                weights->input[input][HEAD_DELAY] = weights->input[input][HEAD_RUN] = 1.3f;
            else
                memset(weights->input[input], 0, sizeof weights->input[input]);
        if (!used)
            *weights = (RankerWeights){0};
    }
}

static bool bears_on(int parameter, const Model *model) {
    return parameter / PARAMETERS_IN(RankerWeights) == ranker_set(model);
}

static Status prepare(Evolution *evolution, Error *error) {
    Whitening *whitenings = evolution->stretching =
        ARENA_NEW(&evolution->arena, Whitening, RANKER_SETS);
    if (!whitenings)
        return error_memory(error);
    Tuning tuning = {&evolution->setup, evolution->vectors[VECTOR_START]};
    Policy policy = evolved_policy(evolution->species, &tuning);
    for (int set = 0; set < RANKER_SETS; set++)
        TRY(whitening_fit(&whitenings[set], set, &evolution->course, &policy,
                          evolution->training->control, error));
    return STATUS_OK;
}

static void stretch(const void *stretching, float *step) {
    for (int set = 0; set < RANKER_SETS; set++)
        whitening_apply((const Whitening *)stretching + set, (RankerWeights *)step + set);
}

static const Species SPECIES = {
    &RANKER,
    RANKER_SETS *PARAMETERS_IN(RankerWeights),
    .decay = 0.02,
    .defaults = {.effort = 30000000,
                 .generations = 200,
                 .noise = 0.07,
                 .learning_rate = 0.012,
                 .from_general = true},
    .start = start,
    .scale = scale,
    .bears_on = bears_on,
    .prepare = prepare,
    .stretch = stretch,
    .shipped = "ranker-general",
};

EVOLVED_AGENT(ranker, SPECIES, "ranker", POLICY_AGENT,
              "one small network prices each candidate; fits any cluster");
