/* The charts that a page can hold. Values are in base units (seconds, joules, shares of 1); the
 * axis picks the unit shown. What is not finite is left out. Nothing need outlive the call. */
#pragma once

#include "model/model.h"
#include "report/page.h"
#include "sim/metrics.h"

typedef struct {
    const char *name;    /* of its files, without an ending; each figure of a page has its own */
    const char *title;   /* above it */
    const char *caption; /* below it; may be NULL */
} Figure;

typedef struct {
    const char *label;
    MetricUnit unit;       /* SHOW_COUNT puts ticks at whole numbers only */
    const char *unit_name; /* for a number or count that has a unit, such as "work/s"; or NULL */
    bool logarithmic;      /* values of 0 and less are left out */
    bool from_zero;
    const char *const *categories; /* [category_count] names for the values 0, 1, …; or NULL */
    int category_count;
} Axis;

typedef struct {
    const char *name; /* in the legend, and the key to its colour */
    int64_t count;
    const double *x, *y;      /* [count] by rising x */
    const double *low, *high; /* [count] a band around y; or NULL */
} Series;

/* A long series is drawn as the means of stretches of it; its CSV has every point. */
typedef struct {
    Figure figure;
    Axis x, y;
    const Series *series;
    int series_count;
} LineChart;

typedef struct {
    const char *label;
    double value;
    double low, high; /* a whisker, unless they are equal or NAN */
} Bar;

/* One row for each bar. On a logarithmic axis, bars are dots. */
typedef struct {
    Figure figure;
    Axis axis;
    const Bar *bars;
    int count;
} BarChart;

typedef struct {
    Figure figure;
    Axis x, value;
    const char *row_kind; /* such as "node" */
    const char *const *rows;
    int row_count, column_count;
    double column_width;  /* on the x axis, which starts at 0 */
    const double *values; /* [row_count][column_count] */
    double most;          /* the value of the darkest shade */
} HeatMap;

void page_lines(Page *page, const LineChart *chart);
void page_bars(Page *page, const BarChart *chart);
void page_heat_map(Page *page, const HeatMap *map);

/* A row for each task: its wait, then its run, in the colour of `policy`. */
void page_timeline(Page *page, const Figure *figure, const Model *model, const Outcome *tasks,
                   int count, const char *policy);

enum { NETWORK_NODES_SHOWN = 100 };

/* The busiest nodes and their backbone links, shaded by their busy shares. */
void page_network(Page *page, const Figure *figure, const Model *model, const double *node_use,
                  const double *link_use);
