/* Drawing one figure of a page: what the kinds of chart share. Lengths are in SVG units. */
#pragma once

#include <locale.h>

#include "base/csv.h"
#include "report/chart.h"
#include "report/readable.h"

/* The width of one column of a paper, which is still legible on a phone. */
enum { CANVAS_WIDTH = 420, MARGIN = 6, LINE_HEIGHT = 18 };

typedef struct {
    Page *page;
    const Figure *figure;
    FILE *svg;
    Csv csv; /* the figure's data */
    char *svg_text, *csv_text;
    size_t svg_size, csv_size;
    locale_t callers_locale;
} Canvas;

/* False if memory has run out; then there is nothing to end. */
bool canvas_begin(Canvas *canvas, Page *page, const Figure *figure);
void canvas_end(Canvas *canvas, double height);

/* Adds a finished figure to the page. */
void page_add_figure(Page *page, const Figure *figure, const char *svg, const char *csv);

/* No less than the width of `text` in any usual font. */
double text_width(const char *text);

typedef enum { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END } Anchor;

/* `y` is the middle of the line. Text wider than `room` is cut, with an ellipsis. */
void draw_text(Canvas *canvas, double x, double y, Anchor anchor, double room, const char *text);
void draw_line(Canvas *canvas, double x1, double y1, double x2, double y2, const char *colour,
               double width);
void draw_box(Canvas *canvas, double x, double y, double width, double height, const char *colour);
void draw_dot(Canvas *canvas, double x, double y, double radius, const char *colour);

#define GRID_COLOUR "#e2e2e2"
#define INK_COLOUR "#333333"

/* For a number from page_colour. The dashes are an SVG stroke-dasharray. */
const char *series_colour(int number);
const char *series_dashes(int number);

/* From light for 0 to dark for 1, evenly in lightness. */
Readable shade(double share);

/* A key to `shade`, from 0 to `most`. Returns the y below it. */
double draw_shade_key(Canvas *canvas, double y, const Axis *axis, double most);

enum { MAX_TICKS = 16 };

/* An axis laid over a range of values. */
typedef struct {
    const Axis *axis;
    double low, high; /* values */
    double from, to;  /* where they are drawn */
    Scale scale;
    int tick_count;
    double tick[MAX_TICKS];
    Readable label[MAX_TICKS];
} Ruler;

/* Give it each value, then lay it out, then draw it. */
Ruler ruler_begin(const Axis *axis);
void ruler_cover(Ruler *ruler, double value);
bool ruler_shows(const Ruler *ruler, double value);
double ruler_place(const Ruler *ruler, double value);

/* Draws a vertical axis, with its name above `top`, and returns the x where the plot may start. */
double draw_y_axis(Canvas *canvas, Ruler *ruler, double top, double bottom);

/* Draws a horizontal axis under a plot, and returns the y below its name. */
double draw_x_axis(Canvas *canvas, Ruler *ruler, double left, double top, double bottom);

/* The width to leave on the left for the labels of rows. */
double row_label_width(const char *const *labels, int count);

/* A CSV heading for values on `axis`, with their base unit, and then `ending`. */
void csv_axis_heading(Canvas *canvas, const Axis *axis, const char *ending);
