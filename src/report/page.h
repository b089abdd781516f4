/* A report: one HTML file that works offline, and beside it each figure as SVG and CSV.
 *
 *     Page *page = page_create("pool");
 *     page_answer(page, "%s is best.", name);
 *     page_sheet(page, &sheet);
 *     page_heading(page, "Learning");
 *     page_lines(page, &chart);                         // from chart.h
 *     status = page_save(page, "report.html", NULL, error);
 *     page_free(page);
 *
 * All text is escaped. If memory runs out, the calls do nothing and page_save fails, so `page` may
 * be NULL. */
#pragma once

#include "report/sheet.h"

typedef struct Page Page;

Page *page_create(const char *title);
void page_free(Page *page);

PRINTF_LIKE(2) void page_answer(Page *page, const char *format, ...); /* in large type */
PRINTF_LIKE(2) void page_heading(Page *page, const char *format, ...);
PRINTF_LIKE(2) void page_text(Page *page, const char *format, ...);
PRINTF_LIKE(2) void page_code(Page *page, const char *format, ...); /* keeps its lines */
void page_sheet(Page *page, const Sheet *sheet);

/* For what must live as long as the page. Its `failed` fails page_save. `page` is not NULL. */
Arena *page_arena(Page *page);

/* A name keeps its colour across the page. The first eight are told apart by colour-blind readers
 * (Okabe and Ito's palette); later ones repeat those with dashes. Charts ask for colours as they
 * are drawn, so call this first only to choose the order. Returns the name's number. */
int page_colour(Page *page, const char *name);

/* Refuses to put a page in place of a file that is none, by its name and its content. `path` may
 * be NULL. page_save does this too. */
Status page_check_path(const char *path, Error *error);

/* Writes the figures as NAME.svg and NAME.csv in `folder`, and then the page to `path`. A NULL
 * folder for "x/report.html" is "x/report-figures", which is cleared of an earlier report's
 * figures. With a NULL `path`, writes only the figures. */
Status page_save(Page *page, const char *path, const char *folder, Error *error);
