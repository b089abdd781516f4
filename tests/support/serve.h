/* Dispatchers for tests, with no sockets and a clock that the test sets. */
#pragma once

#include "serve/dispatcher.h"
#include "support/check.h"

/* Writes `scenario` to a scratch file, and loads a configuration that names it and then has the
 * lines of `config`. */
Status setup_try(const char *scenario, const char *config, Setup **setup, Error *error);

/* Each fails the test on an error. */
Setup *setup_of(const char *scenario, const char *config);
Dispatcher *dispatcher_of(const char *scenario, const char *config);

/* Nodes `slow` and `fast`, on which a mean task takes 1 s and 0.25 s. */
extern const char TWO_NODES[];
enum { SLOW, FAST };

/* A task's key is its number plus 1. tell_end leaves the node and the times to the dispatcher. */
Reply ask(Dispatcher *dispatcher, double now, uint64_t task, const char *class_name, double hint);
EndKind tell_end(Dispatcher *dispatcher, double now, uint64_t task, bool completed);

/* The tasks that the view has on a node, as a policy would see. */
int held_on(Dispatcher *dispatcher, double now, int node);
