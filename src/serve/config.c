#include "serve/config.h"

#include <stdlib.h>
#include <string.h>

#include "base/whole_file.h"
#include "input/scenario.h"
#include "study/entrant.h"

enum { SHORTEST_TOKEN = 16, LONGEST_TOKEN = 1024 };

const char *const MODE_NAMES[] = {"live", "shadow", "off", "trial", NULL};
static const char *const HINT_USES[] = {"learned", "proportional", NULL};

/* The configuration, and the values that take a second step to read. */
typedef struct {
    ServeConfig config;
    const Setting *trial, *api, *haproxy, *limits, *allow;
    const char *token_file, *listen, *spoe, *log, *socket;
} Draft;

#define AT(member) offsetof(Draft, member)
#define TIME(least) .quantity = QUANTITY_TIME, .min = (least)

static const Field ROOT[] = {
    {"scenario", FIELD_TEXT, AT(config.scenario), .required = true},
    {"policy", FIELD_TEXT, .offset = AT(config.policy)},
    {"mode", FIELD_CHOICE, AT(config.mode), .choices = MODE_NAMES},
    {"hints", FIELD_CHOICE, AT(config.hints), .choices = HINT_USES},
    {"learn_speeds", FIELD_BOOL, .offset = AT(config.learn_speeds)},
    {"expire", FIELD_NUMBER, AT(config.expire), TIME(0.1), .max = 1e8},
    {"record", FIELD_TEXT, .offset = AT(config.record)},
    {"trial", FIELD_BRANCH, .offset = AT(trial)},
    {"api", FIELD_BRANCH, .offset = AT(api)},
    {"haproxy", FIELD_BRANCH, .offset = AT(haproxy)},
    {"limits", FIELD_BRANCH, .offset = AT(limits)},
};

static const Field TRIAL[] = {{"block", FIELD_NUMBER, AT(config.trial_block), TIME(0.1)}};

static const Field API[] = {
    {"listen", FIELD_TEXT, .offset = AT(listen)},
    {"token_file", FIELD_TEXT, .offset = AT(token_file)},
};

static const Field HAPROXY[] = {
    {"backend", FIELD_TEXT, AT(config.haproxy.backend), .required = true},
    {"socket", FIELD_TEXT, AT(socket), .required = true},
    {"spoe", FIELD_TEXT, .offset = AT(spoe)},
    {"log", FIELD_TEXT, .offset = AT(log)},
    {"allow", FIELD_BRANCH, .offset = AT(allow)},
    {"poll", FIELD_NUMBER, AT(config.haproxy.poll), TIME(0.01), .max = 60},
};

static const Field LIMITS[] = {
    {"connections", FIELD_INT, AT(config.limits.connections), .min = 1, .max = 100000},
    {"classes", FIELD_INT, AT(config.limits.classes), .min = 1, .max = 100000},
    {"in_flight", FIELD_INT, AT(config.limits.in_flight), .min = 1, .max = MAX_TASKS_IN_SYSTEM},
    {"request_time", FIELD_NUMBER, AT(config.limits.request_time), TIME(0.1), .max = 600},
};

#define READ(map, fields) setting_read(map, fields, COUNT_OF(fields), draft, error)

static Status read_address(const Setting *map, const char *key, const char *text, Address *address,
                           Error *error) {
    if (address_parse(text, address))
        return STATUS_OK;
    const Setting *setting = setting_find(map, key);
    return setting_error(error, setting,
                         "%s must be an IP address and a port, such as 127.0.0.1:7700, not '%.80s'",
                         setting_name(setting), text);
}

static Status read_path(const Setting *map, const char *key, Arena *arena, const char **path,
                        Error *error) {
    const Setting *setting = setting_find(map, key);
    if (setting && !(*path = setting_file_path(setting, arena)))
        return error_memory(error);
    return STATUS_OK;
}

static Status read_token(const char *path, Arena *arena, const char **token, Error *error) {
    static const char BLANKS[] = " \t\r\n";
    char *text = NULL;
    size_t size = 0;
    TRY(whole_file_read(path, LONGEST_TOKEN, "a token file", &text, &size, error));
    const char *start = text + strspn(text, BLANKS), *end = start;
    while (*end > ' ' && *end <= '~')
        end++;
    bool is_word = end - start >= SHORTEST_TOKEN && end + strspn(end, BLANKS) == text + size;
    *token = arena_copy_text(arena, start, (size_t)(end - start));
    free(text);
    if (!is_word)
        return error_at(error, path, 0,
                        "a token is one word of at least %d ASCII characters; make one with "
                        "'openssl rand -hex 24'",
                        SHORTEST_TOKEN);
    return *token ? STATUS_OK : error_memory(error);
}

static Status read_api(Draft *draft, Arena *arena, Error *error) {
    ApiConfig *api = &draft->config.api;
    TRY(READ(draft->api, API));
    TRY(read_address(draft->api, "listen", draft->listen, &api->listen, error));
    TRY(read_path(draft->api, "token_file", arena, &draft->token_file, error));
    if (draft->token_file)
        return read_token(draft->token_file, arena, &api->token, error);
    if (address_is_loopback(&api->listen))
        return STATUS_OK;
    return setting_error(error, setting_find(draft->api, "listen"),
                         "%s is not a loopback address, so the API needs a token; set "
                         "api.token_file",
                         draft->listen);
}

static Status read_allow_list(const Setting *list, Arena *arena, AllowList *allow, Error *error) {
    bool is_list = list->kind == SETTING_LIST && list->count;
    allow->count = is_list ? list->count : 1;
    if (!(allow->subnets = ARENA_NEW(arena, Subnet, allow->count)))
        return error_memory(error);
    for (int i = 0; i < allow->count; i++) {
        const Setting *item = is_list ? list->items[i] : list;
        if (item->kind != SETTING_SCALAR || !subnet_parse(item->text, &allow->subnets[i]))
            return setting_error(error, item,
                                 "haproxy.allow must list IP addresses or ranges, such as "
                                 "[10.0.0.7, 10.1.0.0/24]");
    }
    return STATUS_OK;
}

static Status read_socket(Draft *draft, Arena *arena, Error *error) {
    Address *socket = &draft->config.haproxy.socket;
    if (address_parse(draft->socket, socket))
        return STATUS_OK;
    TRY(read_path(draft->haproxy, "socket", arena, &draft->socket, error));
    if (address_of_path(draft->socket, socket))
        return STATUS_OK;
    return setting_error(error, setting_find(draft->haproxy, "socket"),
                         "the path %s is too long for a socket", draft->socket);
}

static Status read_haproxy(Draft *draft, Arena *arena, Error *error) {
    static const char NAME[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.:";
    HaproxyConfig *haproxy = &draft->config.haproxy;
    const Setting *map = draft->haproxy;
    TRY(READ(map, HAPROXY));
    /* The name goes into a command to HAProxy. */
    if (haproxy->backend[strspn(haproxy->backend, NAME)])
        return setting_error(error, setting_find(map, "backend"),
                             "haproxy.backend may hold only letters, digits and - _ . :");
    TRY(read_socket(draft, arena, error));
    TRY(read_address(map, "spoe", draft->spoe, &haproxy->spoe, error));
    TRY(read_address(map, "log", draft->log, &haproxy->log, error));
    if (draft->allow)
        return read_allow_list(draft->allow, arena, &haproxy->allow, error);
    const char *open = !address_is_loopback(&haproxy->spoe)  ? "spoe"
                       : !address_is_loopback(&haproxy->log) ? "log"
                                                             : NULL;
    if (!open)
        return STATUS_OK;
    return setting_error(error, setting_find(map, open),
                         "haproxy.%s is not a loopback address, so haproxy.allow must list who "
                         "may use it",
                         open);
}

/* A name or path means here what it does in a scenario's list of policies. */
static Status read_policy(const Setting *setting, Arena *arena, const char **policy, Error *error) {
    Entrant *entrants = NULL;
    int count = 0;
    if (!setting)
        return STATUS_OK;
    TRY(scenario_entrants(&(Scenario){.policies = setting}, arena, &entrants, &count, error));
    *policy = entrants[0].name;
    return STATUS_OK;
}

static Status read_draft(const Setting *root, Draft *draft, Arena *arena, Error *error) {
    ServeConfig *config = &draft->config;
    if (!setting_find(root, "scenario") &&
        (setting_find(root, "nodes") || setting_find(root, "extends")))
        return setting_error(error, root,
                             "this is a scenario; serve takes a file that names one, such as "
                             "'scenario: %s'",
                             root->file);
    TRY(READ(root, ROOT));
    TRY(READ(draft->trial, TRIAL));
    TRY(READ(draft->limits, LIMITS));
    if (names_find(scenario_builtins(), config->scenario) < 0)
        TRY(read_path(root, "scenario", arena, &config->scenario, error));
    TRY(read_policy(setting_find(root, "policy"), arena, &config->policy, error));
    TRY(read_path(root, "record", arena, &config->record, error));
    TRY(read_api(draft, arena, error));
    return draft->haproxy ? read_haproxy(draft, arena, error) : STATUS_OK;
}

Status serve_config_read(const char *path, Arena *arena, ServeConfig *config, Error *error) {
    Draft draft = {
        .config = {.policy = "earliest-finish",
                   .learn_speeds = true,
                   .trial_block = 60,
                   .haproxy.poll = 0.1,
                   .limits = {.connections = 400,
                              .classes = 1000,
                              .in_flight = 100000,
                              .request_time = 2}},
        .listen = "127.0.0.1:7700",
        .spoe = "127.0.0.1:7701",
        .log = "127.0.0.1:7702",
    };
    Setting *root = NULL;
    TRY(settings_parse_file(path, arena, &root, error));
    TRY(read_draft(root, &draft, arena, error));
    *config = draft.config;
    return STATUS_OK;
}
