/* The ranker: where its training starts, and which of its weights move. */
#include <string.h>

#include "learn/evolution.h"
#include "policy/ranker.h"

static uint64_t inputs_used(const Evolution *evolution) {
    uint64_t used = 0;
    for (int i = 0; i < evolution->course.count; i++)
        used |= ranker_inputs_used(evolution->course.subjects[i].model, &evolution->setup);
    return used;
}

/* Nothing reaches the heads, so this is earliest-finish. */
static void start_greedy(const Evolution *evolution, RankerWeights *weights) {
    Random random = random_stream(evolution->course.seed, STREAM_LEARNER, UINT32_MAX);
    uint64_t used = inputs_used(evolution);
    for (int input = 0; input < INPUT_COUNT; input++)
        for (int unit = HEADS; uses_input(used, input) && unit < RANKER_UNITS; unit++)
            weights->input[input][unit] = (float)(0.25 * random_normal(&random));
}

/* Queueing theory's advice: work costs most on a node that is the only one free. */
static bool start(const Evolution *evolution, int index, float *parameters) {
    static const float SLOPES[] = {0, 0.3f, 0.6f, 1, 1.5f, 2.2f};
    RankerWeights *weights = (RankerWeights *)parameters;
    uint64_t used = inputs_used(evolution);
    start_greedy(evolution, weights);
    float slope = SLOPES[index % COUNT_OF(SLOPES)];
    weights->input[INPUT_COVER][HEAD_RUN] = -slope;
    weights->input[INPUT_ONE][HEAD_RUN] = slope;
    /* Then the same, with a reluctance to hold, or with some chance in the choice. */
    int variant = index / COUNT_OF(SLOPES);
    RankerInput input = uses_input(used, INPUT_HOLD) ? INPUT_HOLD : INPUT_CHANCE;
    for (int head = 0; head < HEADS; head++)
        weights->input[input][head] = 0.15f * (float)(variant * variant);
    return variant < (uses_input(used, input) ? 4 : 1);
}

/* A weight that the training never sees at work would only drift. */
static void scale(const Evolution *evolution, float *scales) {
    RankerWeights *weights = (RankerWeights *)scales;
    uint64_t used = inputs_used(evolution);
    for (int input = 0; input < INPUT_COUNT; input++)
        if (!uses_input(used, input))
            memset(weights->input[input], 0, sizeof weights->input[input]);
}

static const Species SPECIES = {
    &RANKER,
    PARAMETERS_IN(RankerWeights),
    .decay = 0.02,
    .defaults = {.effort = 60000000,
                 .generations = 300,
                 .noise = 0.06,
                 .learning_rate = 0.02,
                 .from_general = true},
    .start = start,
    .scale = scale,
};

EVOLVED_AGENT(ranker, SPECIES, "ranker", POLICY_AGENT,
              "one small network prices each candidate; fits any cluster");
