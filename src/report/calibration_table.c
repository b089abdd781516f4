#include "report/calibration_table.h"

#include <math.h>

#include "base/json_output.h"
#include "base/number.h"
#include "report/readable.h"

static double figure(const json_t *object, const char *key) {
    return json_figure_value(json_object_get(object, key));
}

static void add_row(Sheet *sheet, const char *node, const char *metric, double tasks,
                    const json_t *pair, bool exact) {
    double values[] = {tasks, figure(pair, "observed"), figure(pair, "simulated"),
                       figure(pair, "change")};
    Readable shown[] = {readable_number(tasks, 0), readable(SHOW_SECONDS, values[1]),
                        readable(SHOW_SECONDS, values[2]), readable_change(values[3])};
    sheet_cell(sheet, "%s", node);
    sheet_cell(sheet, "%s", metric);
    for (int i = 0; i < COUNT_OF(values); i++) {
        char digits[NUMBER_TEXT_SIZE] = "";
        if (isfinite(values[i]))
            number_format(as_in_json(values[i]), digits);
        sheet_cell(sheet, "%s", exact ? digits : shown[i].text);
    }
}

static void add_notes(Sheet *sheet, const json_t *result) {
    sheet_note(sheet, "Task by task, the simulated response is off by %s.",
               readable_scaled(PERCENT, figure(result, "task_error")).text);
    double ratio = figure(result, "busy_work_ratio");
    if (isfinite(ratio))
        sheet_note(sheet,
                   "Tasks that found their node busy have %.2f times the work of the others. Far "
                   "from 1, the work was fitted under the wrong discipline or cores, or the "
                   "dispatcher went by size.",
                   ratio);
    if (figure(result, "dropped") > 0)
        sheet_note(sheet, "The simulation dropped %s more tasks, which the log completed.",
                   readable_number(figure(result, "dropped"), 0).text);
}

Status calibration_write(json_t *result, Format format, bool styled, FILE *stream, Error *error) {
    static const char *const HEADINGS[] = {"node",     "metric",    "tasks",
                                           "observed", "simulated", "change"};
    if (format == FORMAT_JSON)
        return json_write(result, stream, error);
    Sheet sheet = {.styled = styled};
    sheet_table(&sheet, "The log's own placements, replayed");
    for (int i = 0; i < COUNT_OF(HEADINGS); i++)
        sheet_column(&sheet, i < 2 ? ALIGN_LEFT : ALIGN_RIGHT, "%s", HEADINGS[i]);
    const char *metric;
    json_t *row;
    json_object_foreach(json_object_get(result, "metrics"), metric, row) {
        add_row(&sheet, "all", metric, figure(result, "tasks"), row, format == FORMAT_CSV);
    }
    size_t index;
    json_array_foreach(json_object_get(result, "nodes"), index, row) {
        add_row(&sheet, json_string_value(json_object_get(row, "node")), "mean_response",
                figure(row, "tasks"), row, format == FORMAT_CSV);
    }
    add_notes(&sheet, result);
    json_decref(result);
    Status status = sheet_write(&sheet, format, stream, error);
    sheet_free(&sheet);
    return status;
}
