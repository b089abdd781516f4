#include "base/json_output.h"
#include "cli/command.h"
#include "study/catalogue.h"

static const char *field(const json_t *item, const char *key) {
    const char *text = json_string_value(json_object_get(item, key));
    return text ? text : "";
}

static void begin_table(Sheet *sheet, const char *first_heading, bool with_section,
                        bool with_kind) {
    sheet_table(sheet, "%s", "");
    if (with_section)
        sheet_column(sheet, ALIGN_LEFT, "section");
    sheet_column(sheet, ALIGN_LEFT, "%s", first_heading);
    if (with_kind)
        sheet_column(sheet, ALIGN_LEFT, "kind");
    sheet_column(sheet, ALIGN_LEFT, "summary");
}

/* A table for each section, or one for them all. */
static void tabulate(Sheet *sheet, json_t *catalogue, bool as_one) {
    if (as_one)
        begin_table(sheet, "name", true, true);
    const char *section = NULL;
    json_t *list = NULL;
    json_object_foreach(catalogue, section, list) {
        bool with_kind = as_one || *field(json_array_get(list, 0), "kind");
        if (!as_one)
            begin_table(sheet, section, false, with_kind);
        for (size_t i = 0; i < json_array_size(list); i++) {
            const json_t *item = json_array_get(list, i);
            if (as_one)
                sheet_cell(sheet, "%s", section);
            sheet_cell(sheet, "%s", field(item, "name"));
            if (with_kind)
                sheet_cell(sheet, "%s", field(item, "kind"));
            sheet_cell(sheet, "%s", field(item, "summary"));
        }
    }
}

static Status run(const Invocation *call, const void *settings, Error *error) {
    (void)settings;
    const char *section = call->operands.count ? call->operands.items[0] : NULL;
    if (section && names_find(catalogue_sections(), section) < 0) {
        (void)error_input(error, "there is no list of '%s'", section);
        names_suggest(catalogue_sections(), section, error);
        return STATUS_BAD_INPUT;
    }
    json_t *catalogue = catalogue_json(section);
    if (call->format == FORMAT_JSON || !catalogue)
        return json_write(catalogue, stdout, error);
    Sheet sheet = {.styled = call->styled};
    tabulate(&sheet, catalogue, call->format == FORMAT_CSV);
    json_decref(catalogue);
    Status status = sheet_write(&sheet, call->format, stdout, error);
    sheet_free(&sheet);
    return status;
}

const Command command_list = {
    .name = "list",
    .summary = "list the scenarios, policies, metrics and trace formats",
    .order = 90,
    .usage = "[scenarios|policies|metrics|trace-formats]",
    .description = "Lists what is built in: all of it, or one section.",
    .example = "skedge list policies",
    .max_operands = 1,
    .shared = TAKES_FORMAT,
    .run = run,
};
