/* The charts that have a labelled row for each thing: bars, heat maps and timelines. */
#include <math.h>

#include "report/canvas.h"

enum { BAR_ROW = 24, THIN_ROW = 16 };

#define WAIT_COLOUR "#c4c4c4"

/* Draws the labels and the axis under the rows, and returns the y below that. */
static double draw_rows(Canvas *canvas, const char *const *labels, int count, double row_height,
                        Ruler *ruler) {
    double width = row_label_width(labels, count);
    for (int i = 0; i < count; i++)
        draw_text(canvas, MARGIN + width, MARGIN + (i + 0.5) * row_height, ANCHOR_END, width,
                  labels[i]);
    return draw_x_axis(canvas, ruler, MARGIN + width + 8, MARGIN, MARGIN + count * row_height + 1);
}

static void draw_bar(Canvas *canvas, const Bar *bar, const Ruler *ruler, double y) {
    const char *colour = series_colour(page_colour(canvas->page, bar->label));
    if (!ruler_shows(ruler, bar->value))
        return;
    double x = ruler_place(ruler, bar->value), zero = ruler_place(ruler, 0);
    if (ruler->axis->logarithmic)
        draw_dot(canvas, x, y, 5, colour);
    else
        draw_box(canvas, zero, y - 7, x - zero, 14, colour);
    if (!(bar->low < bar->high))
        return;
    double low = ruler_place(ruler, bar->low), high = ruler_place(ruler, bar->high);
    draw_line(canvas, low, y, high, y, INK_COLOUR, 1.2);
    draw_line(canvas, low, y - 4, low, y + 4, INK_COLOUR, 1.2);
    draw_line(canvas, high, y - 4, high, y + 4, INK_COLOUR, 1.2);
}

void page_bars(Page *page, const BarChart *chart) {
    Canvas canvas;
    const char **labels = page ? ARENA_NEW(page_arena(page), const char *, chart->count) : NULL;
    if (!labels || !canvas_begin(&canvas, page, &chart->figure))
        return;
    Ruler ruler = ruler_begin(&chart->axis);
    ruler_cover(&ruler, 0);
    csv_text(&canvas.csv, "name");
    csv_axis_heading(&canvas, &chart->axis, "");
    csv_axis_heading(&canvas, &chart->axis, " low");
    csv_axis_heading(&canvas, &chart->axis, " high");
    csv_end_row(&canvas.csv);
    for (int i = 0; i < chart->count; i++) {
        const Bar *bar = &chart->bars[i];
        bool whiskered = bar->low < bar->high;
        double values[] = {bar->value, whiskered ? bar->low : NAN, whiskered ? bar->high : NAN};
        labels[i] = bar->label;
        csv_text(&canvas.csv, bar->label);
        for (int j = 0; j < COUNT_OF(values); j++) {
            ruler_cover(&ruler, values[j]);
            csv_number(&canvas.csv, values[j]);
        }
        csv_end_row(&canvas.csv);
    }
    double below = draw_rows(&canvas, labels, chart->count, BAR_ROW, &ruler);
    for (int i = 0; i < chart->count; i++)
        draw_bar(&canvas, &chart->bars[i], &ruler, MARGIN + (i + 0.5) * BAR_ROW);
    canvas_end(&canvas, below);
}

void page_heat_map(Page *page, const HeatMap *map) {
    Canvas canvas;
    if (!canvas_begin(&canvas, page, &map->figure))
        return;
    Ruler ruler = ruler_begin(&map->x);
    ruler_cover(&ruler, 0);
    ruler_cover(&ruler, map->column_count * map->column_width);
    double below = draw_rows(&canvas, map->rows, map->row_count, THIN_ROW, &ruler);
    csv_text(&canvas.csv, map->row_kind);
    csv_axis_heading(&canvas, &map->x, "");
    csv_axis_heading(&canvas, &map->value, "");
    csv_end_row(&canvas.csv);
    for (int row = 0; row < map->row_count; row++)
        for (int column = 0; column < map->column_count; column++) {
            double value = map->values[row * map->column_count + column];
            double from = ruler_place(&ruler, column * map->column_width);
            double to = ruler_place(&ruler, (column + 1) * map->column_width);
            draw_box(&canvas, from, MARGIN + row * THIN_ROW, to - from + 0.5, THIN_ROW - 1,
                     shade(value / map->most).text);
            csv_text(&canvas.csv, map->rows[row]);
            csv_number(&canvas.csv, column * map->column_width);
            csv_number(&canvas.csv, value);
            csv_end_row(&canvas.csv);
        }
    canvas_end(&canvas, draw_shade_key(&canvas, below + 2, &map->value, map->most));
}

static void draw_task(Canvas *canvas, const Outcome *task, double origin, const Ruler *ruler,
                      double y, const char *colour) {
    double arrival = ruler_place(ruler, task->task.arrival - origin);
    double finish = ruler_place(ruler, task->finish - origin);
    double start = isnan(task->start) ? finish : ruler_place(ruler, task->start - origin);
    draw_box(canvas, arrival, y - 2, start - arrival, 4, WAIT_COLOUR);
    if (!isnan(task->start))
        draw_box(canvas, start, y - 5, greater(finish - start, 1), 10, colour);
    if (task->ending != ENDING_COMPLETED) {
        draw_line(canvas, finish - 4, y - 4, finish + 4, y + 4, INK_COLOUR, 1.5);
        draw_line(canvas, finish - 4, y + 4, finish + 4, y - 4, INK_COLOUR, 1.5);
    }
}

void page_timeline(Page *page, const Figure *figure, const Model *model, const Outcome *tasks,
                   int count, const char *policy) {
    static const Axis TIME = {"time from the first arrival shown", SHOW_SECONDS, .from_zero = true};
    Canvas canvas;
    const char **labels = page ? ARENA_NEW(page_arena(page), const char *, count) : NULL;
    if (!labels || !canvas_begin(&canvas, page, figure))
        return;
    Ruler ruler = ruler_begin(&TIME);
    double origin = count > 0 ? tasks[0].task.arrival : 0;
    fputs("id,node,arrival (s),start (s),finish (s),outcome\n", canvas.csv.stream);
    for (int i = 0; i < count; i++) {
        int node = tasks[i].task.node;
        labels[i] = node == NO_NODE      ? "none"
                    : node == LOCAL_NODE ? "local"
                                         : model->nodes[node].name;
        ruler_cover(&ruler, tasks[i].finish - origin);
        csv_time(&canvas.csv, tasks[i].task.id, 0);
        csv_text(&canvas.csv, labels[i]);
        csv_number(&canvas.csv, tasks[i].task.arrival - origin);
        csv_number(&canvas.csv, tasks[i].start - origin);
        csv_number(&canvas.csv, tasks[i].finish - origin);
        csv_text(&canvas.csv, ending_name(tasks[i].ending));
        csv_end_row(&canvas.csv);
    }
    double below = draw_rows(&canvas, labels, count, THIN_ROW, &ruler);
    for (int i = 0; i < count; i++)
        draw_task(&canvas, &tasks[i], origin, &ruler, MARGIN + (i + 0.5) * THIN_ROW,
                  series_colour(page_colour(page, policy)));
    canvas_end(&canvas, below);
}
