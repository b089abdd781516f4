/* What the ranker's network is shown of a decision. Every feature is free of units and of the
 * cluster's size. Their order and meaning are part of the policy file format. */
#pragma once

#include "policy/rhythm.h"
#include "policy/tuned.h"

typedef enum {
    /* Of each candidate. "Others" are the other candidates, weighted by capacity. */
    INPUT_WAIT,
    INPUT_FINISH,
    INPUT_SPEED,
    INPUT_IDLE,
    INPUT_REGRET,      /* its finish over the earliest */
    INPUT_AHEAD,       /* the share of others that free before it */
    INPUT_COVER,       /* the share of others that are free, on average, while the task runs */
    INPUT_SCARCITY,    /* a measure of how near that is to none */
    INPUT_MISFIT,      /* between its place by wait and the task's place by size */
    INPUT_OTHERS_WAIT, /* the least */
    /* These stay 0 on a model where they would say nothing new. */
    INPUT_HELD,
    INPUT_BACKLOG,
    INPUT_RUNNING_FOR,
    INPUT_TRANSFER,
    INPUT_INCOMING,
    INPUT_LOCAL,
    INPUT_AWAY, /* a node other than the device's home */
    INPUT_DEADLINE_USED,
    INPUT_DEADLINE_WAITED,
    INPUT_LATE,
    INPUT_TARGET_USED, /* under a quantile, the response to keep below */
    INPUT_OVER_TARGET,
    INPUT_EXPENSE,
    INPUT_CHANCE, /* a random number, to keep sources with an old view from herding */
    INPUT_HOLD,
    INPUT_QUEUE,  /* tasks likely to join behind this one, where arrivals are uneven */
    INPUT_WASTE,  /* the share of the task's slots that it would leave unused */
    INPUT_CLAIMS, /* larger tasks, held or later in the batch, that are likely to go there */
    CANDIDATE_INPUTS,

    /* Of the whole decision. */
    INPUT_ONE = CANDIDATE_INPUTS,
    INPUT_SIZE,
    INPUT_SIZE_PLACE, /* the share of recent work that smaller tasks brought */
    INPUT_MEAN_WAIT,
    INPUT_IDLE_SHARE,
    INPUT_RECENT_LOAD,
    INPUT_RECENT_SPREAD, /* of sizes */
    /* Likewise 0 where they do not apply. */
    INPUT_BATCH,
    INPUT_COMPUTE_WAIT, /* of the task's own lane */
    INPUT_SEND_WAIT,
    INPUT_HOLDING,      /* tasks that the policy holds */
    INPUT_UNCERTAINTY,  /* of sizes */
    INPUT_SHARING,      /* the share of nodes that share their cores */
    INPUT_SORTING,      /* and of those that reorder their queue */
    INPUT_CROWD,        /* nodes for each one on the short list */
    INPUT_HOLDING_WORK, /* of the tasks that the policy holds */
    INPUT_REOFFER,      /* the task was held before */
    /* Where arrivals are uneven. Followers are those expected before the task ends, by core. */
    INPUT_BATCH_DEPTH,
    INPUT_RECENT_SIZE,
    INPUT_FOLLOWERS,
    INPUT_USUAL_FOLLOWERS,
    INPUT_FOLLOWING_LOAD,
    INPUT_COUNT
} RankerInput;

/* Keeps sums and products of times finite as floats. */
#define LONGEST 1e12

enum {
    BLOCK = 8,        /* candidates that are scored together, one to a vector lane */
    MOST_RANKED = 32, /* nodes; a larger cluster gets a short list */
    MOST_LISTED = MOST_RANKED + BLOCK,
    RECENT_TASKS = 128,
};

/* The candidates of one decision, and what is remembered from earlier ones. Times are in mean run
 * times. Past `count`, up to a whole block, the arrays hold leftovers. */
typedef struct {
    float inputs[CANDIDATE_INPUTS][MOST_LISTED];
    float wait[MOST_LISTED], run[MOST_LISTED], finish[MOST_LISTED];
    float expense[MOST_LISTED]; /* as the response that the objective would trade for it */
    float cores[MOST_LISTED];
    float shared[INPUT_COUNT];  /* from CANDIDATE_INPUTS on */
    int candidate[MOST_LISTED]; /* or ANSWER_HOLD */
    int count;
    float target;
    uint64_t used; /* a bit for each input that this model has */

    float recent_size[RECENT_TASKS];
    double recent_arrival[RECENT_TASKS];
    int64_t arrivals;
    int64_t batch_end; /* 1 + the id of the last task in the latest arrival's batch */
    bool opens_batch;  /* the latest arrival was its first */
    Rhythm rhythm;

    /* What the policy's plans say, set between listing and describing. */
    float claims[MOST_LISTED];      /* tasks, as INPUT_CLAIMS has them */
    float just_placed[MOST_LISTED]; /* tasks of this batch */
    uint64_t holds;                 /* a bit for each place whose choice holds the task */
    int holding;                    /* other tasks */
    float holding_size;             /* their sum */
} Slate;

/* The inputs that every model has. */
#define INPUTS_OF_ALL                                                                              \
    (((UINT64_C(1) << INPUT_HELD) - 1) |                                                           \
     ((UINT64_C(1) << INPUT_BATCH) - (UINT64_C(1) << INPUT_ONE)))

static inline float in_units(double seconds, double per_unit) {
    return (float)lesser(seconds * per_unit, LONGEST);
}

static inline bool uses_input(uint64_t used, int input) {
    return used >> input & 1;
}

uint64_t ranker_inputs_used(const Model *model, const Setup *setup);
void slate_begin(Slate *slate, const Model *model, const Setup *setup);

/* Lists the candidates, with their times, and notes the task's arrival. */
void slate_list(Slate *slate, const Decision *decision, const Setup *setup, Random *random);

/* Fills the inputs of those listed, and cuts their times short at the deadline. */
void slate_describe(Slate *slate, const Decision *decision, const Setup *setup, Random *random);
