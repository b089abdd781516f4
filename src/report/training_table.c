#include "report/training_table.h"

#include "base/json_output.h"
#include "report/comparison_table.h"
#include "report/readable.h"
#include "study/results.h"

static Status write_csv(const Trained *trained, bool timing, FILE *stream, Error *error) {
    Csv csv = {.stream = stream};
    csv_text(&csv, "scenario");
    results_csv_header(&csv, timing);
    for (int i = 0; i < trained->comparison_count; i++) {
        const Comparison *comparison = trained->comparisons[i];
        TRY(results_csv_rows(&csv, comparison->scenario->name, comparison, timing, error));
    }
    return STATUS_OK;
}

Status trained_write(const Trained *trained, Format format, bool timing, bool styled, FILE *stream,
                     Error *error) {
    if (format == FORMAT_JSON)
        return json_write(trained_json(trained, timing), stream, error);
    if (format == FORMAT_CSV)
        return write_csv(trained, timing, stream, error);
    Sheet sheet = {.styled = styled};
    sheet_table(&sheet, "%s", "");
    sheet_note(&sheet, "Trained %s%s%s, and saved it as %s.", trained->agent->name,
               timing ? " in " : "", timing ? readable(SHOW_SECONDS, trained->seconds).text : "",
               trained->name);
    for (int i = 0; i < trained->comparison_count; i++)
        comparison_tables(&sheet, trained->comparisons[i], timing, true);
    Status status = sheet_write(&sheet, format, stream, error);
    sheet_free(&sheet);
    return status;
}
