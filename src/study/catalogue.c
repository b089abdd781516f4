#include "study/catalogue.h"

#include <strings.h>

#include "base/json_output.h"
#include "policy/shipped.h"
#include "study/compare.h"

/* `rows` start with two strings, name and summary. */
static json_t *with_rows(json_t *list, Names rows) {
    Names summaries = {(const char *const *)rows.rows + 1, rows.count, rows.stride};
    for (int i = 0; i < rows.count; i++)
        list = json_with_item(list, json_pack("{ss ss}", "name", names_at(rows, i), "summary",
                                              names_at(summaries, i)));
    return list;
}

static json_t *scenarios(void) {
    return with_rows(json_array(), scenario_builtins());
}

static json_t *policies(void) {
    json_t *list = with_rows(with_rows(json_array(), rule_names()), agent_names());
    list = with_rows(list, shipped_names());
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        const char *name = json_string_value(json_object_get(item, "name"));
        PolicyKind kind = rule_find(name)    ? rule_find(name)->kind
                          : agent_find(name) ? agent_find(name)->kind
                                             : POLICY_AGENT;
        json_object_set_new(item, "kind", json_string(policy_kind_name(kind)));
    }
    return list;
}

static json_t *metrics(void) {
    return with_rows(json_array(), NAMES_OF(METRICS));
}

static json_t *formats(void) {
    return with_rows(json_array(), trace_formats());
}

static const struct {
    const char *name;
    json_t *(*list)(void);
} SECTIONS[] = {
    {"scenarios", scenarios},
    {"policies", policies},
    {"metrics", metrics},
    {"trace-formats", formats},
};

Names catalogue_sections(void) {
    return NAMES_OF(SECTIONS);
}

json_t *catalogue_json(const char *section) {
    json_t *catalogue = json_object();
    for (int i = 0; i < COUNT_OF(SECTIONS); i++)
        if (!section || strcasecmp(section, SECTIONS[i].name) == 0)
            catalogue = json_with_key(catalogue, SECTIONS[i].name, SECTIONS[i].list());
    return catalogue;
}
