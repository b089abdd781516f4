/* A task that was asked about, and whose end has not been heard. */
#pragma once

#include "base/agenda.h"
#include "view/view.h"

enum { CLASS_NAME_SIZE = 128 };

typedef struct Queue Queue;

typedef struct {
    AgendaItem turn; /* in its queue's `waiting`; once it runs, its link is in `running` */
    ListLink age;    /* among all the flights, oldest first */
    uint64_t key;
    Task task;          /* with its work as believed; `node` is where it is thought to be */
    int advice;         /* the node that the policy chose, LOCAL_NODE or NO_NODE */
    bool is_steered;    /* the caller was told to follow the advice */
    int64_t trial_slot; /* where its response counts in a trial */

    /* While it is booked. */
    Queue *queue; /* otherwise NULL */
    Booking *booking;
    bool is_running;
    bool is_doubtful; /* its start is a guess, so its run time teaches nothing */
    bool is_hidden;   /* from the view, since its end was probably lost */
    int overtaken;    /* by tasks that were thought to wait behind it */
    double expected;  /* seconds that it should run */
    double ready;     /* when it reached its node; once it runs, when it started */
    double served;    /* the service clock of a node that shares its cores, at its start */

    char class_name[CLASS_NAME_SIZE];
} Flight;
