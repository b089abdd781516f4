#include "report/reproduce_page.h"

#include <math.h>

#include "report/comparison_page.h"
#include "report/readable.h"
#include "report/reproduce_table.h"

static bool has_band(const PlotLine *line) {
    for (int i = 0; i < line->count; i++)
        if (isfinite(line->low[i]))
            return true;
    return false;
}

static void draw_plot(Page *page, const char *paper, const Plot *plot) {
    Series series[MOST_LINES];
    for (int i = 0; i < plot->count; i++) {
        const PlotLine *line = &plot->lines[i];
        bool banded = has_band(line);
        series[i] = (Series){line->name,
                             line->count,
                             line->x,
                             line->y,
                             .low = banded ? line->low : NULL,
                             .high = banded ? line->high : NULL};
    }
    LineChart chart = {
        .figure = {text_in(page_arena(page), "%s-%s", paper, plot->name), plot->title,
                   plot->caption},
        .x = {plot->x_label, .unit = SHOW_COUNT},
        .y = {plot->y_label, plot->y_unit, .unit_name = plot->y_unit_name},
        .series = series,
        .series_count = plot->count,
    };
    page_lines(page, &chart);
}

/* The policies get the colours that are easiest to tell apart. */
static void choose_colours(Page *page, const Reproduction *reproduction) {
    for (int t = 0; t < reproduction->table_count; t++)
        for (int i = 0; i < reproduction->tables[t].count; i++)
            if (!reproduction->tables[t].findings[i].against_name)
                page_colour(page, reproduction->tables[t].findings[i].policy);
}

Status reproduction_draw(const Reproduction *reproduction, bool timing, const char *command,
                         const char *path, Error *error) {
    Page *page = page_create(reproduction->title);
    json_t *scenario = reproduction_scenario_json(reproduction);
    Status status = page && scenario ? STATUS_OK : error_memory(error);
    if (status == STATUS_OK) {
        page_answer(page, "%s", reproduction_verdict(reproduction, page_arena(page)));
        Sheet sheet = {0};
        reproduction_tables(&sheet, reproduction, timing);
        page_sheet(page, &sheet);
        sheet_free(&sheet);
        page_heading(page, "The paper's figures, from our runs");
        page_text(page, "Bands are 95%% intervals.");
        choose_colours(page, reproduction);
        for (int i = 0; i < reproduction->plot_count; i++)
            draw_plot(page, reproduction->request.paper, &reproduction->plots[i]);
        page_origin(page, command, scenario);
        status = page_save(page, path, reproduction->request.folder, error);
    }
    json_decref(scenario);
    page_free(page);
    return status;
}
