/* An experiment that lets skedge and the incumbent place tasks in turn. Time is cut into pairs of
 * blocks, and a coin decides which of the two has the first block of each pair. */
#pragma once

#include "base/random.h"
#include "base/statistics.h"

typedef enum { ARM_INCUMBENT, ARM_SKEDGE } Arm;

enum { TRIAL_PAIRS = 4096 /* the latest that are kept */, NO_TRIAL_SLOT = -1 };

/* Of the tasks that arrived in one block. */
typedef struct {
    int64_t pending, completed, failed;
    double total_response; /* seconds, of the completed */
} Block;

typedef struct {
    double start, block; /* seconds */
    Random coin;
    int64_t pair; /* the latest begun, from 0 */
    Arm first;    /* of that pair */
    Block blocks[TRIAL_PAIRS][2];
} Trial;

void trial_begin(Trial *trial, double now, double block, uint64_t seed);

/* Who places a task that arrives now. Give `slot` to trial_count when the task ends. */
Arm trial_admit(Trial *trial, double now, int64_t *slot);
void trial_count(Trial *trial, int64_t slot, bool completed, double response);

/* Over the pairs that are over, have no task in flight, and completed a task in each block. */
typedef struct {
    int pairs;
    int64_t completed[2], failed[2]; /* by Arm */
    double mean_response[2];         /* seconds, the mean of the blocks' means; NAN with no pairs */
    Estimate change;                 /* skedge's, relative to the incumbent's */
} TrialResult;

TrialResult trial_result(const Trial *trial, double now);
