/* Calls to the HTTP API, one to a line: METHOD PATH BODY. What claims to be JSON must be. */
#include "fuzz_dispatcher.h"
#include "serve/api.h"

static void call(Dispatcher *dispatcher, double now, char *line) {
    ApiRequest request = {.method = strsep(&line, " ")};
    request.path = line ? strsep(&line, " ") : "";
    request.body = span_of(line ? line : "");
    char *text = NULL;
    size_t size = 0;
    FILE *body = open_memstream(&text, &size);
    ApiResponse response = api_answer(dispatcher, now, &request, body);
    fuzz_require(fclose(body) == 0 && response.code < 500);
    json_t *json = json_loadb(text, size, 0, NULL);
    fuzz_require(json || strcmp(response.content_type, "application/json") != 0);
    json_decref(json);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Dispatcher *dispatcher;
    static double now;
    dispatcher = dispatcher ? dispatcher : fuzz_dispatcher();
    char *text = fuzz_text(data, size);
    for (char *rest = text; rest;)
        call(dispatcher, now += 0.1, strsep(&rest, "\n"));
    free(text);
    fuzz_drain(dispatcher, &now, DOWN_BY_API);
    return 0;
}
