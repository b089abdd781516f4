/* A reproduction for people to read. */
#include <math.h>

#include "report/readable.h"
#include "report/reproduce_table.h"

static Scale scale_of(const Measure *measure, double value) {
    if (measure->is_timing)
        return scale_for(measure->unit, value, 2);
    Scale scale = scale_for(measure->unit, 1, 1);
    scale.decimals = measure->decimals;
    return scale;
}

static Readable figure_text(const Measure *measure, double value) {
    return readable_scaled(scale_of(measure, value), value);
}

/* A difference from a figure of 0 cannot be relative, and one of -99.9% says too little. */
static Readable gap_text(const Finding *finding) {
    double ours = finding->ours.mean;
    Readable gap = {"none"};
    if (finding->measure->is_timing && ours > 0 && 2 * ours < finding->paper) {
        snprintf(gap.text, sizeof gap.text, "%.50sx less",
                 readable_number(finding->paper / ours, 0).text);
        return gap;
    }
    if (finding->paper != 0 || isnan(ours))
        return readable_change(finding_gap(finding));
    if (ours != 0)
        snprintf(gap.text, sizeof gap.text, "+%.50s%s",
                 readable_number(ours / scale_of(finding->measure, ours).factor, 2).text,
                 finding->measure->unit == SHOW_SHARE ? " points" : "");
    return gap;
}

static const char *judgement(const Finding *finding) {
    Estimate change = finding->change;
    if (isnan(change.low))
        return isnan(change.mean) ? "" : "no interval";
    if (change.low <= 0 && change.high >= 0)
        return "within the noise";
    return (change.mean > 0) == finding->measure->higher_is_better ? "better" : "worse";
}

static void ours_cell(Sheet *sheet, const Finding *finding) {
    Estimate ours = finding->ours;
    Scale scale = scale_of(finding->measure, ours.mean);
    sheet_cell(sheet, "%s", readable_scaled(scale, ours.mean).text);
    sheet_aside(sheet, readable_margin(scale, ours.high - ours.mean).text);
}

static void paper_cells(Sheet *sheet, const Finding *finding) {
    sheet_cell(sheet, "%s", finding->method);
    sheet_cell(sheet, "%s", finding->policy);
    sheet_cell(sheet, "%s", figure_text(finding->measure, finding->paper).text);
    ours_cell(sheet, finding);
    sheet_cell(sheet, "%s", gap_text(finding).text);
}

static void comparison_cells(Sheet *sheet, const Finding *finding) {
    sheet_cell(sheet, "%s", finding->policy);
    ours_cell(sheet, finding);
    sheet_cell(sheet, "%s", readable_change(finding->change.mean).text);
    sheet_aside(sheet, readable_margin(PERCENT, finding->change.high - finding->change.mean).text);
    sheet_cell(sheet, "%s", judgement(finding));
}

static void add_table(Sheet *sheet, const FindingTable *table, bool timing) {
    const char *against = table->findings[0].against_name;
    sheet_table(sheet, "%s", table->title);
    sheet_column(sheet, ALIGN_LEFT, "measure");
    if (!against)
        sheet_column(sheet, ALIGN_LEFT, "method");
    sheet_column(sheet, ALIGN_LEFT, "policy");
    if (!against)
        sheet_column(sheet, ALIGN_RIGHT, "paper");
    sheet_column(sheet, ALIGN_RIGHT, "ours");
    sheet_column(sheet, ALIGN_RIGHT, "%s%s", against ? "vs " : "gap", against ? against : "");
    if (against)
        sheet_column(sheet, ALIGN_LEFT, "which is");
    for (const Finding *row = table->findings; row < table->findings + table->count; row++) {
        if (row->measure->is_timing && !timing)
            continue;
        bool repeats = row > table->findings && row[-1].measure == row->measure;
        sheet_cell(sheet, "%s", repeats ? "" : row->measure->label);
        (against ? comparison_cells : paper_cells)(sheet, row);
    }
    if (table->note)
        sheet_note(sheet, "%s", table->note);
}

void reproduction_tables(Sheet *sheet, const Reproduction *reproduction, bool timing) {
    const ReproduceRequest *request = &reproduction->request;
    for (int i = 0; i < reproduction->table_count; i++)
        add_table(sheet, &reproduction->tables[i], timing);
    sheet_note(
        sheet,
        "± is a 95%% interval over %d scoring seed%s and %d training%s of each agent; changes "
        "are paired. The gap is ours over the paper's, less one.",
        request->seeds, request->seeds == 1 ? "" : "s", request->train_seeds,
        request->train_seeds == 1 ? "" : "s");
    if (reproduction_has_timings(reproduction) && !timing)
        sheet_note(sheet, "Decision times are in %s-timings.csv; --timing shows them here.",
                   request->paper);
}

static const char *sentence(const Finding *finding, Arena *arena) {
    const Measure *measure = finding->measure;
    Estimate change = finding->change;
    if (!finding->against_name)
        return text_in(arena, "%s has a %s of %s, where the paper has %s.", finding->headline,
                       measure->label, figure_text(measure, finding->ours.mean).text,
                       figure_text(measure, finding->paper).text);
    Readable margin = readable_margin(PERCENT, change.high - change.mean);
    return text_in(arena, "%s differs from %s by %s%s%s in %s: %s.", finding->headline,
                   finding->against_name, readable_change(change.mean).text,
                   *margin.text ? " " : "", margin.text, measure->label, judgement(finding));
}

const char *reproduction_verdict(const Reproduction *reproduction, Arena *arena) {
    const char *text = reproduction->request.quick
                           ? "This is the small version, whose figures say nothing of the paper's."
                       : reproduction->is_changed ? "The command changed the paper's setting."
                                                  : "";
    for (int t = 0; t < reproduction->table_count; t++)
        for (int i = 0; i < reproduction->tables[t].count; i++) {
            const Finding *finding = &reproduction->tables[t].findings[i];
            if (finding->headline &&
                !isnan(finding->against_name ? finding->change.mean : finding->ours.mean))
                text = text_in(arena, "%s%s%s", text, *text ? " " : "", sentence(finding, arena));
        }
    return text;
}
