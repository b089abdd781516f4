#include "serve/api.h"

#include "base/json_output.h"
#include "serve/status.h"

enum { LONGEST_ID = 64, MADE_ID_DIGITS = 16 };
static const double GREATEST_NUMBER = 1e30;

enum {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_BROKEN = 500,
};

typedef struct {
    Dispatcher *dispatcher;
    double now;
    const char *name;  /* what follows a route that ends in a slash */
    const json_t *ask; /* the request's body */
    FILE *body;
    ApiResponse response; /* a handler that fails may set the code, which is otherwise 400 */
    Error *error;
} Call;

/* Each of these readers leaves `value` alone if the key is missing or null. */
static const json_t *member(const Call *call, const char *key) {
    const json_t *value = json_object_get(call->ask, key);
    return json_is_null(value) ? NULL : value;
}

static Status read_amount(Call *call, const char *key, double *value) {
    const json_t *given = member(call, key);
    if (!given)
        return STATUS_OK;
    if (!json_is_number(given) || json_number_value(given) < 0)
        return error_input(call->error, "'%s' must be a number, at least 0", key);
    *value = lesser(json_number_value(given), GREATEST_NUMBER);
    return STATUS_OK;
}

static Status read_text(Call *call, const char *key, size_t longest, const char **value) {
    const json_t *given = member(call, key);
    if (!given)
        return STATUS_OK;
    size_t length = json_string_length(given);
    *value = json_string_value(given);
    bool is_plain = length > 0 && length <= longest;
    for (size_t i = 0; is_plain && i < length; i++)
        is_plain = (unsigned char)(*value)[i] >= ' ';
    if (!is_plain)
        return error_input(call->error, "'%s' must be one line of text, of 1 to %zu bytes", key,
                           longest);
    return STATUS_OK;
}

static Status read_flag(Call *call, const char *key, bool *value) {
    const json_t *given = member(call, key);
    if (given && !json_is_boolean(given))
        return error_input(call->error, "'%s' must be true or false", key);
    *value = given ? json_is_true(given) : *value;
    return STATUS_OK;
}

static Status require(Call *call, const char *key) {
    return member(call, key) ? STATUS_OK : error_input(call->error, "'%s' is missing", key);
}

static Status read_key(Call *call, uint64_t *key) {
    const char *id = "";
    TRY(require(call, "id"));
    TRY(read_text(call, "id", LONGEST_ID, &id));
    *key = dispatcher_key(call->dispatcher, span_of(id));
    return STATUS_OK;
}

static Status read_node(Call *call, int *node) {
    const char *name = NULL;
    TRY(read_text(call, "node", 1000, &name));
    *node = name ? cluster_find_node(call->dispatcher->cluster, name) : NO_NODE;
    return STATUS_OK;
}

/* Nearly every name needs no escape, and is written without allocating. */
static void write_text(FILE *body, const char *before, const char *text) {
    fputs_unlocked(before, body);
    const char *end = text;
    while (end && *end >= ' ' && *end != '"' && *end != '\\')
        end++;
    if (end && !*end) {
        putc_unlocked('"', body);
        fputs_unlocked(text, body);
        putc_unlocked('"', body);
        return;
    }
    json_t *json = text ? json_text(text) : json_null();
    json_dumpf(json, body, JSON_ENCODE_ANY);
    json_decref(json);
}

static Status read_task(Call *call, Task *task) {
    const Cluster *cluster = call->dispatcher->cluster;
    const char *source = NULL;
    double cores = task->cores;
    TRY(read_amount(call, "hint", &task->hint));
    TRY(read_amount(call, "data", &task->data));
    TRY(read_amount(call, "memory", &task->memory));
    TRY(read_amount(call, "deadline", &task->deadline));
    TRY(read_amount(call, "cores", &cores));
    TRY(read_text(call, "source", 1000, &source));
    if (cores < 1 || cores > MAX_CORES || cores != floor(cores))
        return error_input(call->error, "'cores' must be a whole number from 1 to %d", MAX_CORES);
    task->cores = (int)cores;
    if (!source && cluster->model.device_count > 1)
        return error_input(call->error, "'source' is missing; it names the task's device");
    int device = source ? name_index_find(&cluster->device_index, source) : 0;
    if (device < 0)
        return error_input(call->error, "the scenario has no device called '%s'", source);
    task->lane = cluster->model.devices[device].first_lane;
    return STATUS_OK;
}

static Status decide(Call *call) {
    Dispatcher *dispatcher = call->dispatcher;
    char made[MADE_ID_DIGITS + 1] = "";
    uint64_t bits = random_bits(&dispatcher->random);
    for (int i = 0; i < MADE_ID_DIGITS; i++)
        made[i] = "0123456789abcdef"[bits >> 4 * i & 0xf];
    const char *id = made;
    Question question = {.task = dispatcher->cluster->pattern, .class_name = "other"};
    TRY(read_text(call, "id", LONGEST_ID, &id));
    TRY(read_text(call, "class", CLASS_NAME_SIZE - 1, &question.class_name));
    TRY(read_task(call, &question.task));
    question.key = dispatcher_key(dispatcher, span_of(id));
    Reply reply = dispatcher_decide(dispatcher, call->now, &question);
    write_text(call->body, "{\"id\":", id);
    write_text(call->body, ",\"node\":", cluster_node_name(dispatcher->cluster, reply.node));
    write_text(call->body, ",\"advice\":", cluster_node_name(dispatcher->cluster, reply.advice));
    fputs_unlocked("}\n", call->body);
    return STATUS_OK;
}

static Status place(Call *call) {
    uint64_t key = 0;
    int node = NO_NODE;
    TRY(read_key(call, &key));
    TRY(require(call, "node"));
    TRY(read_node(call, &node));
    if (!dispatcher_place(call->dispatcher, call->now, key, node)) {
        call->response.code = HTTP_NOT_FOUND;
        return error_input(call->error, "no task with this id is in flight");
    }
    fputs("{}\n", call->body);
    return STATUS_OK;
}

static Status end(Call *call) {
    EndReport report = {
        .completed = true, .names_node = member(call, "node"), .response = NAN, .duration = NAN};
    TRY(read_key(call, &report.key));
    TRY(read_node(call, &report.node));
    TRY(read_flag(call, "ok", &report.completed));
    TRY(read_amount(call, "response", &report.response));
    TRY(read_amount(call, "duration", &report.duration));
    EndKind kind = dispatcher_end(call->dispatcher, call->now, &report);
    write_text(call->body, "{\"counted\":", END_NAMES[kind]);
    fputs_unlocked("}\n", call->body);
    return STATUS_OK;
}

static Status mark_node(Call *call) {
    Cluster *cluster = call->dispatcher->cluster;
    int node = cluster_find_node(cluster, call->name);
    if (node < 0) {
        call->response.code = HTTP_NOT_FOUND;
        return error_input(call->error, "the scenario has no node called '%.80s'", call->name);
    }
    bool up = true;
    TRY(require(call, "up"));
    TRY(read_flag(call, "up", &up));
    cluster_set_down(cluster, call->now, node, DOWN_BY_API, !up);
    fprintf(call->body, "{\"up\":%s}\n", cluster->nodes[node].down ? "false" : "true");
    return STATUS_OK;
}

static Status show_status(Call *call) {
    return json_write(status_json(call->dispatcher, call->now), call->body, call->error);
}

static Status show_metrics(Call *call) {
    call->response.content_type = "text/plain; version=0.0.4; charset=utf-8";
    status_write_metrics(call->dispatcher, call->now, call->body);
    return STATUS_OK;
}

static Status show_health(Call *call) {
    fputs("{\"status\":\"ok\"}\n", call->body);
    return STATUS_OK;
}

typedef struct {
    const char *path, *method;
    Status (*handle)(Call *call);
    const char *keys[9]; /* that its body may have, then NULL */
} Endpoint;

static const Endpoint ENDPOINTS[] = {
    {"/v1/decide",
     "POST",
     decide,
     {"id", "class", "hint", "cores", "memory", "data", "deadline", "source"}},
    {"/v1/end", "POST", end, {"id", "node", "ok", "response", "duration"}},
    {"/v1/place", "POST", place, {"id", "node"}},
    {"/v1/nodes/", "PUT", mark_node, {"up"}},
    {"/v1/status", "GET", show_status, {NULL}},
    {"/metrics", "GET", show_metrics, {NULL}},
    {"/health", "GET", show_health, {NULL}},
};

static const Endpoint *find_endpoint(const char *path, const char **name) {
    for (int i = 0; i < COUNT_OF(ENDPOINTS); i++) {
        size_t length = strlen(ENDPOINTS[i].path);
        if (strncmp(path, ENDPOINTS[i].path, length) == 0 &&
            (!path[length] || path[length - 1] == '/')) {
            *name = path + length;
            return &ENDPOINTS[i];
        }
    }
    return NULL;
}

/* Takes as long whichever characters are wrong. */
static bool has_token(const char *authorization, const char *token) {
    static const char SCHEME[] = "Bearer ";
    size_t length = strlen(token);
    if (!authorization || !span_starts(span_of(authorization), SCHEME) ||
        strlen(authorization) != strlen(SCHEME) + length)
        return false;
    volatile unsigned char difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= (unsigned char)(authorization[strlen(SCHEME) + i] ^ token[i]);
    return !difference;
}

static Status check_keys(Call *call, const Endpoint *endpoint) {
    if (!json_is_object(call->ask))
        return error_input(call->error, "the body must be a JSON object");
    Names keys = {endpoint->keys, 0, sizeof *endpoint->keys};
    while (endpoint->keys[keys.count])
        keys.count++;
    json_t *ask = (json_t *)call->ask;
    for (void *at = json_object_iter(ask); at; at = json_object_iter_next(ask, at)) {
        const char *key = json_object_iter_key(at);
        int known = names_find(keys, key);
        if (known < 0 || strcmp(endpoint->keys[known], key) != 0) {
            (void)error_input(call->error, "unknown key '%.80s'", key);
            names_suggest(keys, key, call->error);
            return STATUS_BAD_INPUT;
        }
    }
    return STATUS_OK;
}

static Status handle_body(Call *call, const Endpoint *endpoint, Span body) {
    json_error_t problem;
    json_t *ask = span_is_empty(body)
                      ? json_object()
                      : json_loadb(body.at, span_length(body),
                                   JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (!ask)
        return span_is_empty(body)
                   ? error_memory(call->error)
                   : error_input(call->error, "the body is not JSON: %s", problem.text);
    call->ask = ask;
    Status status = check_keys(call, endpoint);
    if (status == STATUS_OK)
        status = endpoint->handle(call);
    json_decref(ask);
    return status;
}

static Status refuse(Call *call, int code, const char *message) {
    call->response.code = code;
    return error_input(call->error, "%s", message);
}

/* A domain name, as opposed to an address or a machine's own short name. */
static bool names_a_site(const char *host) {
    size_t length = host && *host != '[' ? strcspn(host, ":") : 0;
    return length && memchr(host, '.', length) && strspn(host, "0123456789.") < length;
}

static Status route(Call *call, const ApiRequest *request) {
    const char *token = call->dispatcher->setup->config.api.token;
    const Endpoint *endpoint = find_endpoint(request->path, &call->name);
    bool is_open = endpoint && endpoint->handle == show_health;
    if (token && !is_open && !has_token(request->authorization, token))
        return refuse(call, HTTP_UNAUTHORIZED, "send the header 'Authorization: Bearer TOKEN'");
    /* Any web page can make a browser post to loopback. */
    if (!token && request->has_origin)
        return refuse(call, HTTP_FORBIDDEN, "a request from a web page needs api.token_file");
    /* A site whose name is pointed at loopback can read it too, and its pages send no Origin. */
    if (!token && names_a_site(request->host))
        return refuse(call, HTTP_FORBIDDEN,
                      "a request by a domain name needs api.token_file; or use the address");
    if (!endpoint)
        return refuse(call, HTTP_NOT_FOUND, "no such path; ask POST /v1/decide, or GET /v1/status");
    if (strcmp(request->method, endpoint->method) != 0) {
        call->response.allow = endpoint->method;
        return refuse(call, HTTP_WRONG_METHOD, "wrong method for this path");
    }
    return endpoint->keys[0] ? handle_body(call, endpoint, request->body) : endpoint->handle(call);
}

ApiResponse api_answer(Dispatcher *dispatcher, double now, const ApiRequest *request, FILE *body) {
    Error error;
    Call call = {dispatcher, now, .body = body, {HTTP_OK, "application/json", NULL}, &error};
    Status status = route(&call, request);
    if (status == STATUS_OK)
        return call.response;
    if (call.response.code == HTTP_OK)
        call.response.code = status == STATUS_BAD_INPUT ? HTTP_BAD_REQUEST : HTTP_BROKEN;
    dispatcher->counters.refusals[REFUSAL_REQUEST]++;
    write_text(body, "{\"error\":", error.message);
    fputs("}\n", body);
    return call.response;
}
