/* The ranker: where its training starts, and how its weights move. */
#include <string.h>

#include "learn/evolution.h"
#include "learn/whitening.h"

/* The set whose weights a set takes. Only a training that specialises keeps a family's apart. */
static RankerSet lead_of(const Evolution *evolution, int set) {
    return evolution->settings.specialise ? (RankerSet)set : ranker_family(set);
}

static RankerSet set_of(const Evolution *evolution, int subject) {
    return ranker_set(evolution->course.subjects[subject].model, evolution->setup.hold);
}

/* 0 if the set leads no subject's. */
static uint64_t inputs_used(const Evolution *evolution, int set) {
    uint64_t used = 0;
    for (int i = 0; i < evolution->course.count; i++)
        if ((int)lead_of(evolution, set_of(evolution, i)) == set)
            used |= ranker_inputs_used(evolution->course.subjects[i].model, &evolution->setup);
    return used;
}

static void follow_leads(const Evolution *evolution, RankerWeights *sets) {
    for (int set = 0; set < RANKER_SETS; set++)
        if (inputs_used(evolution, lead_of(evolution, set)))
            sets[set] = sets[lead_of(evolution, set)];
}

/* A lead takes the weights that its first subject would have been given. */
static void adopt(const Evolution *evolution, float *parameters) {
    RankerWeights *sets = (RankerWeights *)parameters;
    bool taken[RANKER_SETS] = {0};
    for (int i = 0; i < evolution->course.count; i++) {
        RankerSet own = set_of(evolution, i), lead = lead_of(evolution, own);
        if (!taken[lead])
            sets[lead] = sets[own];
        taken[lead] = true;
    }
    follow_leads(evolution, sets);
}

/* Nothing reaches the heads, so this is earliest-finish. */
static void start_greedy(RankerWeights *weights, uint64_t used, uint64_t seed) {
    Random random = random_stream(seed, STREAM_LEARNER, UINT32_MAX);
    *weights = (RankerWeights){0};
    for (int input = 0; input < INPUT_COUNT; input++)
        for (int unit = HEADS; uses_input(used | INPUTS_OF_ALL, input) && unit < RANKER_UNITS;
             unit++)
            weights->input[input][unit] = (float)(0.25 * random_normal(&random));
}

enum { ADVICE_LEVELS = 6 };

/* Where arrivals are uneven, a task delays about as many as it finds in the queue; and its work
 * costs more on a node that is the only one free. Level 0 changes nothing. */
static void advise(RankerWeights *weights, uint64_t used, int level) {
    if (!level || !uses_input(used, INPUT_QUEUE))
        return;
    float strength = 0.01f * (float)(level * (level + 1));
    weights->input[INPUT_QUEUE][HEAD_RUN] = level % 2 ? 2 : 1.6f;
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

/* Earliest-finish, then with more and more advice, then the known policy; each in its variants. */
static bool start(const Evolution *evolution, int index, float *parameters) {
    int fresh = 1;
    for (int set = 0; set < RANKER_SETS; set++)
        fresh = uses_input(inputs_used(evolution, set), INPUT_QUEUE) ? 1 + ADVICE_LEVELS : fresh;
    int bases = fresh + (evolution->known != NULL), base = index % bases, variant = index / bases;
    RankerWeights *sets = (RankerWeights *)parameters;
    if (evolution->known) {
        memcpy(sets, evolution->known, RANKER_SETS * sizeof *sets);
        adopt(evolution, parameters);
    }
    bool exists = false;
    for (int set = 0; set < RANKER_SETS; set++) {
        uint64_t used = inputs_used(evolution, set);
        if (used ? base < fresh : !evolution->known) {
            start_greedy(&sets[set], used, evolution->course.seed);
            advise(&sets[set], used, base);
        }
        exists |= used && variant < vary(&sets[set], used, variant);
    }
    follow_leads(evolution, sets);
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
        /* Runs with devices differ little by chance, and learn faster from bolder trials. */
        float boldness = !used ? 0 : ranker_family(set) == SET_DEVICES ? 2 : 1;
        for (int i = 0; i < PARAMETERS_IN(RankerWeights); i++)
            scales[set * PARAMETERS_IN(RankerWeights) + i] *= boldness;
    }
}

typedef struct {
    RankerSet *subject_leads;   /* [subjects] */
    int set_leads[RANKER_SETS]; /* -1 for a set that stays put */
    Whitening whitenings[RANKER_SETS];
} Stretching;

static bool bears_on(const Evolution *evolution, int parameter, int subject) {
    const Stretching *stretching = evolution->stretching;
    return parameter / PARAMETERS_IN(RankerWeights) == (int)stretching->subject_leads[subject];
}

static Status prepare(Evolution *evolution, Error *error) {
    const Course *course = &evolution->course;
    Stretching *stretching = evolution->stretching = ARENA_NEW(&evolution->arena, Stretching, 1);
    RankerSet *leads = ARENA_NEW(&evolution->arena, RankerSet, course->count);
    if (!stretching || !leads)
        return error_memory(error);
    stretching->subject_leads = leads;
    for (int i = 0; i < course->count; i++)
        leads[i] = lead_of(evolution, set_of(evolution, i));
    Tuning tuning = {&evolution->setup, evolution->vectors[VECTOR_START]};
    Policy policy = evolved_policy(evolution->species, &tuning);
    for (int set = 0; set < RANKER_SETS; set++) {
        int lead = lead_of(evolution, set);
        stretching->set_leads[set] = inputs_used(evolution, lead) ? lead : -1;
        if (stretching->set_leads[set] == set)
            TRY(whitening_fit(&stretching->whitenings[set], set, leads, course, &policy,
                              evolution->training->control, error));
    }
    return STATUS_OK;
}

static void stretch(const void *context, float *step) {
    const Stretching *stretching = context;
    RankerWeights *sets = (RankerWeights *)step;
    for (int set = 0; set < RANKER_SETS; set++)
        if (stretching->set_leads[set] == set)
            whitening_apply(&stretching->whitenings[set], &sets[set]);
        else if (stretching->set_leads[set] >= 0)
            sets[set] = sets[stretching->set_leads[set]];
}

/* Format version 1 had a set for each family, and lacked the last inputs of both kinds. */
enum {
    FIRST_CANDIDATE_INPUTS = INPUT_QUEUE,
    FIRST_SHARED_INPUTS = INPUT_HOLDING_WORK - INPUT_ONE,
};

typedef struct {
    float of_candidates[FIRST_CANDIDATE_INPUTS][RANKER_UNITS];
    float shared[FIRST_SHARED_INPUTS][RANKER_UNITS];
    float output[RANKER_HIDDEN][HEADS];
    float target;
} FirstWeights;

static void migrate(const float *first, float *parameters) {
    for (int set = 0; set < RANKER_SETS; set++) {
        const FirstWeights *old = (const FirstWeights *)first + (ranker_family(set) != SET_PLAIN);
        RankerWeights *weights = (RankerWeights *)parameters + set;
        *weights = (RankerWeights){.target = old->target};
        memcpy(weights->input, old->of_candidates, sizeof old->of_candidates);
        memcpy(weights->input + INPUT_ONE, old->shared, sizeof old->shared);
        memcpy(weights->output, old->output, sizeof old->output);
    }
}

static const Species SPECIES = {
    &RANKER,
    RANKER_SETS *PARAMETERS_IN(RankerWeights),
    .decay = 0.02,
    .defaults = {.effort = 30000000,
                 .generations = 200,
                 .noise = 0.07,
                 .learning_rate = 0.012,
                 .shortest_first = true,
                 .from_general = true},
    .start = start,
    .adopt = adopt,
    .scale = scale,
    .bears_on = bears_on,
    .prepare = prepare,
    .stretch = stretch,
    .first_size = 2 * PARAMETERS_IN(FirstWeights),
    .migrate = migrate,
    .shipped = "ranker-general",
};

EVOLVED_AGENT(ranker, SPECIES, "ranker", POLICY_AGENT,
              "one small network prices each candidate; fits any cluster");
