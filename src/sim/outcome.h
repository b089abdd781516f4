#pragma once

#include "model/expense.h"
#include "model/task.h"

typedef enum {
    ENDING_COMPLETED,
    ENDING_DEADLINE,     /* dropped at its deadline */
    ENDING_FITS_NOWHERE, /* dropped on arrival: no candidate could ever run it */
    ENDING_OUTAGE,       /* lost to an outage */
} Ending;

/* What became of a task. */
typedef struct {
    Task task;       /* with its true work; `node` is where it was sent, LOCAL_NODE or NO_NODE */
    double held_for; /* seconds from its arrival until it was first placed, or dropped unplaced */
    double start;    /* seconds: when it began to compute, or NAN */
    double finish;   /* seconds: when it completed or was dropped */
    double response; /* a dropped task counts until its deadline, and is NAN without one */
    Expense expense;
    Ending ending;
} Outcome;

/* "completed", or why it was dropped, as one word. */
const char *ending_name(Ending ending);
