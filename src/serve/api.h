/* The HTTP API of deploy/openapi.yaml, apart from HTTP itself. */
#pragma once

#include <stdio.h>

#include "serve/dispatcher.h"

typedef struct {
    const char *method;
    const char *path;          /* decoded, without its query */
    const char *authorization; /* the header, or NULL */
    const char *host;          /* the header, or NULL */
    bool has_origin;           /* it has that header, so a web page sent it */
    Span body;
} ApiRequest;

typedef struct {
    int code;
    const char *content_type;
    const char *allow; /* with 405: the method to use */
} ApiResponse;

/* Writes the response's body to `body`. */
ApiResponse api_answer(Dispatcher *dispatcher, double now, const ApiRequest *request, FILE *body);
