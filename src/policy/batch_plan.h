/* Where the larger tasks of a sorted batch are likely to go, and so how many would queue behind the
 * task on offer at each node. For a cluster without devices, of up to MOST_RANKED nodes. */
#pragma once

#include "policy/ranker_features.h"

enum { MOST_BATCH_TASKS = 256 };

typedef struct {
    int count;                      /* the batch's largest tasks, that it has a node for */
    uint8_t node[MOST_BATCH_TASKS]; /* [count] largest first */
    int behind[MOST_RANKED];        /* of those, how many each node has */
    int ahead[MOST_RANKED];         /* of the smaller ones, how many the caller has given it */
} BatchPlan;

/* Adds the plan to a listed slate. Call it at every decision. */
void batch_plan_show(BatchPlan *plan, Slate *slate, const Decision *decision);
