/* A reproduction's tables as data, and as files. */
#include <math.h>

#include "base/csv.h"
#include "base/json_output.h"
#include "report/reproduce_table.h"
#include "study/results.h"
#include "study/sweep_folder.h"

static json_t *finding_json(const Finding *finding) {
    json_t *json = json_pack("{ss ss? ss so so so}", "measure", finding->measure->key, "method",
                             *finding->method ? finding->method : NULL, "policy", finding->policy,
                             "paper", json_figure(finding->paper), "ours",
                             with_estimate(json_object(), "mean", finding->ours), "gap",
                             json_figure(finding_gap(finding)));
    if (!finding->against.subject)
        return json;
    return json_with_key(json, "against",
                         with_estimate(json_pack("{ss}", "policy", finding->against_name), "change",
                                       finding->change));
}

static json_t *reproduction_json(const Reproduction *reproduction, bool timing) {
    const ReproduceRequest *request = &reproduction->request;
    json_t *tables = json_object(), *overrides = json_array();
    for (int t = 0; t < reproduction->table_count; t++) {
        const FindingTable *table = &reproduction->tables[t];
        json_t *rows = json_array();
        for (int i = 0; i < table->count; i++)
            if (timing || !table->findings[i].measure->is_timing)
                rows = json_with_item(rows, finding_json(&table->findings[i]));
        tables = json_with_key(tables, table->name,
                               json_pack("{ss so}", "title", table->title, "rows", rows));
    }
    for (int i = 0; i < request->override_count; i++)
        overrides = json_with_item(overrides, json_text(request->overrides[i]));
    return json_pack("{ss ss ss sb so so sI si si so so so}", "version", SKEDGE_VERSION, "paper",
                     request->paper, "title", reproduction->title, "quick", request->quick,
                     "episodes", request->episodes ? json_integer(request->episodes) : json_null(),
                     "set", overrides, "seed", (json_int_t)request->seed, "seeds", request->seeds,
                     "train_seeds", request->train_seeds, "scenario",
                     reproduction_scenario_json(reproduction), "tables", tables, "trials",
                     reproduction_trials_json(reproduction));
}

static void csv_numbers(Csv *csv, const double *numbers, int count) {
    for (int i = 0; i < count; i++)
        csv_number(csv, as_in_json(numbers[i]));
}

static void write_csv(const Reproduction *reproduction, bool results, bool timings, FILE *stream) {
    Csv csv = {.stream = stream};
    fputs("table,measure,method,policy,paper,ours,ours_low,ours_high,gap,against,change,change_low,"
          "change_high\n",
          stream);
    for (int t = 0; t < reproduction->table_count; t++)
        for (int i = 0; i < reproduction->tables[t].count; i++) {
            const Finding *row = &reproduction->tables[t].findings[i];
            if (!(row->measure->is_timing ? timings : results))
                continue;
            csv_text(&csv, reproduction->tables[t].name);
            csv_text(&csv, row->measure->key);
            csv_text(&csv, row->method);
            csv_text(&csv, row->policy);
            const double figures[] = {row->paper, row->ours.mean, row->ours.low, row->ours.high,
                                      finding_gap(row)};
            csv_numbers(&csv, figures, COUNT_OF(figures));
            csv_text(&csv, row->against_name);
            csv_numbers(&csv, (double[]){row->change.mean, row->change.low, row->change.high}, 3);
            csv_end_row(&csv);
        }
}

Status reproduction_write(const Reproduction *reproduction, Format format, bool timing, bool styled,
                          FILE *stream, Error *error) {
    if (format == FORMAT_JSON)
        return json_write(reproduction_json(reproduction, timing), stream, error);
    if (format == FORMAT_CSV) {
        write_csv(reproduction, true, timing, stream);
        return STATUS_OK;
    }
    Sheet sheet = {.styled = styled};
    reproduction_tables(&sheet, reproduction, timing);
    const char *verdict = reproduction_verdict(reproduction, &sheet.arena);
    if (*verdict)
        sheet_note(&sheet, "%s", verdict);
    Status status = sheet_write(&sheet, format, stream, error);
    sheet_free(&sheet);
    return status;
}

static Status open_beside(const Reproduction *reproduction, const char *ending, OutputFile *file,
                          Error *error) {
    const ReproduceRequest *request = &reproduction->request;
    return output_open(file, path_of("%s/%s-%s", request->folder, request->paper, ending).text,
                       error);
}

Status reproduction_save_tables(const Reproduction *reproduction, bool timing, Error *error) {
    static const char *const NAMES[] = {[FORMAT_TABLE] = "tables.txt",
                                        [FORMAT_JSON] = "tables.json",
                                        [FORMAT_CSV] = "tables.csv",
                                        [FORMAT_MARKDOWN] = "tables.md",
                                        [FORMAT_LATEX] = "tables.tex"};
    OutputFile file;
    for (int format = 0; format < COUNT_OF(NAMES); format++) {
        TRY(open_beside(reproduction, NAMES[format], &file, error));
        Status status = reproduction_write(reproduction, format, timing, false, file.stream, error);
        TRY(output_close(&file, status, error));
    }
    if (!reproduction_has_timings(reproduction))
        return STATUS_OK;
    TRY(open_beside(reproduction, "timings.csv", &file, error));
    write_csv(reproduction, false, true, file.stream);
    return output_close(&file, STATUS_OK, error);
}
