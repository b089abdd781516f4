/* The dispatcher's state, for people and for monitoring. */
#pragma once

#include <stdio.h>

#include "serve/dispatcher.h"

/* As deploy/openapi.yaml describes it. NULL if memory runs out. */
json_t *status_json(const Dispatcher *dispatcher, double now);

/* In Prometheus's text format. */
void status_write_metrics(const Dispatcher *dispatcher, double now, FILE *stream);

/* What a trial has shown so far, in a sentence. */
void status_describe_trial(const Trial *trial, double now, char *text, size_t size);

extern const char *const END_NAMES[END_KINDS];
