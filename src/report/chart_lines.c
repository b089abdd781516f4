#include <math.h>

#include "report/canvas.h"

enum { TOP = 32, BOTTOM = 240, MOST_POINTS = 200, MOST_DOTS = 20, KEY_WIDTH = 20 };

typedef struct {
    double x, y, low, high;
} Point;

static int drawn_count(const Series *series) {
    return series->count < MOST_POINTS ? series->count : MOST_POINTS;
}

/* The mean of the `index`th stretch of the series; NAN if none of it can be shown. */
static Point drawn_point(const Series *series, const Ruler *x, const Ruler *y, int index) {
    int64_t count = series->count, parts = drawn_count(series);
    Point sum = {0};
    double shown = 0;
    for (int64_t i = index * count / parts; i < (index + 1) * count / parts; i++) {
        if (!ruler_shows(x, series->x[i]) || !ruler_shows(y, series->y[i]))
            continue;
        bool banded = series->low && isfinite(series->low[i]) && isfinite(series->high[i]);
        sum.x += series->x[i];
        sum.y += series->y[i];
        sum.low += banded ? series->low[i] : series->y[i];
        sum.high += banded ? series->high[i] : series->y[i];
        shown++;
    }
    return shown > 0 ? (Point){sum.x / shown, sum.y / shown, sum.low / shown, sum.high / shown}
                     : (Point){NAN, NAN, NAN, NAN};
}

/* Fills `points` with those that can be shown, and returns how many. */
static int drawn_points(const Series *series, const Ruler *x, const Ruler *y, Point *points) {
    int count = 0;
    for (int i = 0; i < drawn_count(series); i++) {
        points[count] = drawn_point(series, x, y, i);
        count += !isnan(points[count].x);
    }
    return count;
}

/* Ends a path that has been begun. */
static void stroke_as(Canvas *canvas, const Series *series) {
    int number = page_colour(canvas->page, series->name);
    fprintf(canvas->svg,
            "\" fill=\"none\" stroke=\"%s\" stroke-width=\"1.8\" stroke-linejoin=\"round\" "
            "stroke-dasharray=\"%s\"/>\n",
            series_colour(number), series_dashes(number));
}

static void draw_series(Canvas *canvas, const Series *series, const Ruler *x, const Ruler *y) {
    Point points[MOST_POINTS];
    int count = drawn_points(series, x, y, points);
    const char *colour = series_colour(page_colour(canvas->page, series->name));
    if (count == 0)
        return;
    if (series->low) {
        fputs("<path d=\"M", canvas->svg);
        for (int i = 0; i < 2 * count; i++) {
            const Point *point = &points[i < count ? i : 2 * count - 1 - i];
            fprintf(canvas->svg, " %.1f %.1f", ruler_place(x, point->x),
                    ruler_place(y, i < count ? point->high : point->low));
        }
        fprintf(canvas->svg, "z\" fill=\"%s\" opacity=\"0.2\"/>\n", colour);
    }
    fputs("<path d=\"M", canvas->svg);
    for (int i = 0; i < count; i++)
        fprintf(canvas->svg, " %.1f %.1f", ruler_place(x, points[i].x),
                ruler_place(y, points[i].y));
    stroke_as(canvas, series);
    for (int i = 0; count <= MOST_DOTS && i < count; i++)
        draw_dot(canvas, ruler_place(x, points[i].x), ruler_place(y, points[i].y), 2.6, colour);
}

/* Returns the y below it. */
static double draw_legend(Canvas *canvas, const LineChart *chart, double top) {
    const double room = CANVAS_WIDTH - 2 * MARGIN - KEY_WIDTH - 4;
    double x = MARGIN, y = top + LINE_HEIGHT / 2.0 + 2;
    for (int i = 0; i < chart->series_count; i++) {
        const Series *series = &chart->series[i];
        double width = KEY_WIDTH + 4 + lesser(text_width(series->name), room);
        if (x > MARGIN && x + width > CANVAS_WIDTH - MARGIN) {
            x = MARGIN;
            y += LINE_HEIGHT;
        }
        fprintf(canvas->svg, "<path d=\"M%.1f %.1fh%d", x, y, KEY_WIDTH);
        stroke_as(canvas, series);
        draw_text(canvas, x + KEY_WIDTH + 4, y, ANCHOR_START, room, series->name);
        x += width + 8;
    }
    return y + LINE_HEIGHT / 2.0;
}

static void write_data(Canvas *canvas, const LineChart *chart) {
    Csv *csv = &canvas->csv;
    bool banded = false;
    for (int i = 0; i < chart->series_count; i++)
        banded |= chart->series[i].low != NULL;
    csv_text(csv, "series");
    csv_axis_heading(canvas, &chart->x, "");
    csv_axis_heading(canvas, &chart->y, "");
    if (banded) {
        csv_axis_heading(canvas, &chart->y, " low");
        csv_axis_heading(canvas, &chart->y, " high");
    }
    csv_end_row(csv);
    for (int s = 0; s < chart->series_count; s++) {
        const Series *series = &chart->series[s];
        for (int i = 0; i < series->count; i++) {
            if (isnan(series->x[i]) || isnan(series->y[i]))
                continue;
            csv_text(csv, series->name);
            if (chart->x.categories)
                csv_text(csv, chart->x.categories[(int)series->x[i]]);
            else
                csv_number(csv, series->x[i]);
            csv_number(csv, series->y[i]);
            if (banded) {
                csv_number(csv, series->low ? series->low[i] : NAN);
                csv_number(csv, series->low ? series->high[i] : NAN);
            }
            csv_end_row(csv);
        }
    }
}

void page_lines(Page *page, const LineChart *chart) {
    Canvas canvas;
    if (!canvas_begin(&canvas, page, &chart->figure))
        return;
    Ruler x = ruler_begin(&chart->x), y = ruler_begin(&chart->y);
    for (int s = 0; s < chart->series_count; s++) {
        Point points[MOST_POINTS];
        int count = drawn_points(&chart->series[s], &x, &y, points);
        page_colour(page, chart->series[s].name);
        for (int i = 0; i < count; i++) {
            ruler_cover(&x, points[i].x);
            ruler_cover(&y, points[i].y);
            ruler_cover(&y, points[i].low);
            ruler_cover(&y, points[i].high);
        }
    }
    double left = draw_y_axis(&canvas, &y, TOP, BOTTOM);
    double below = draw_x_axis(&canvas, &x, left + 8, TOP, BOTTOM);
    /* The first series, which is the one that matters most, is drawn on top. */
    for (int s = chart->series_count - 1; s >= 0; s--)
        draw_series(&canvas, &chart->series[s], &x, &y);
    write_data(&canvas, chart);
    canvas_end(&canvas, draw_legend(&canvas, chart, below));
}
