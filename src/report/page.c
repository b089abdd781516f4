#include "report/page.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/name_index.h"
#include "base/output_file.h"
#include "report/canvas.h"
#include "report/escape.h"
#include "report/figure_files.h"

struct Page {
    FILE *html;
    char *text;
    size_t size;
    bool among_figures; /* a grid of figures is open */
    size_t figure_count, figure_capacity;
    SavedFigure *figures;
    NameIndex colours;
    Arena arena;
};

/* The policy forbids scripts and every fetch, whatever the page may come to hold. */
static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n"
    "<style>\n"
    "body{font:16px/1.45 system-ui,Helvetica,Arial,sans-serif;color:#222;background:#fff;"
    "max-width:1000px;margin:0 auto;padding:20px 14px 48px;overflow-wrap:anywhere}\n"
    "h1{font-size:15px;font-weight:600;color:#555;margin:0}\n"
    "h2{font-size:20px;margin:36px 0 10px;padding-top:14px;border-top:1px solid #ddd}\n"
    "h3{font-size:15px;margin:0 0 6px}\n"
    ".answer{font-size:22px;line-height:1.3;margin:8px 0 20px}\n"
    ".note,figcaption{font-size:14px;color:#555;margin:4px 0}\n"
    ".scrolls{overflow-x:auto;margin:10px 0}\n"
    "table{border-collapse:collapse;font-size:15px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:5px 10px;text-align:left;white-space:nowrap;border-bottom:1px solid #e6e6e6}\n"
    "th{border-bottom:2px solid #888}.number{text-align:right}small{color:#666}\n"
    ".figures{display:grid;gap:24px 40px;margin:16px 0;"
    "grid-template-columns:repeat(auto-fill,minmax(min(100%,380px),1fr))}\n"
    "figure{margin:0;break-inside:avoid}svg{width:100%;max-width:520px;height:auto}\n"
    "@media(max-width:600px){table{font-size:13px}th,td{padding:4px 6px}"
    "tr>:first-child{position:sticky;left:0;background:#fff;max-width:50vw;overflow:hidden;"
    "text-overflow:ellipsis}}\n"
    "pre{font-size:13px;background:#f5f5f5;padding:10px;white-space:pre-wrap}\n"
    "</style>\n";

static void write_element(Page *page, const char *open, const char *text, const char *close) {
    const char *printable = printable_copy(&page->arena, text);
    fputs(open, page->html);
    write_xml(printable ? printable : "", page->html);
    fputs(close, page->html);
}

Page *page_create(const char *title) {
    Page *page = calloc(1, sizeof *page);
    if (!page || !(page->html = open_memstream(&page->text, &page->size))) {
        free(page);
        return NULL;
    }
    fputs(HEAD, page->html);
    write_element(page, "<title>", title, "</title>\n</head>\n<body>\n");
    write_element(page, "<h1>", title, "</h1>\n");
    return page;
}

void page_free(Page *page) {
    if (!page)
        return;
    fclose(page->html);
    free(page->text);
    free(page->figures);
    name_index_free(&page->colours);
    arena_free(&page->arena);
    free(page);
}

Arena *page_arena(Page *page) {
    return &page->arena;
}

static void set_among_figures(Page *page, bool among) {
    if (among != page->among_figures)
        fputs(among ? "<div class=\"figures\">\n" : "</div>\n", page->html);
    page->among_figures = among;
}

__attribute__((format(printf, 4, 0))) static void
add_block(Page *page, const char *open, const char *close, const char *format, va_list arguments) {
    char *text = NULL;
    if (!page)
        return;
    if (vasprintf(&text, format, arguments) < 0) {
        page->arena.failed = true;
        return;
    }
    set_among_figures(page, false);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        write_element(page, line == text ? open : "", line, rest ? "\n" : close);
    free(text);
}

void page_answer(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_block(page, "<p class=\"answer\">", "</p>\n", format, arguments);
    va_end(arguments);
}

void page_heading(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_block(page, "<h2>", "</h2>\n", format, arguments);
    va_end(arguments);
}

void page_text(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_block(page, "<p>", "</p>\n", format, arguments);
    va_end(arguments);
}

void page_code(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_block(page, "<pre>", "</pre>\n", format, arguments);
    va_end(arguments);
}

void page_sheet(Page *page, const Sheet *sheet) {
    if (!page)
        return;
    set_among_figures(page, false);
    page->arena.failed |= sheet->arena.failed;
    sheet_write_html(sheet, page->html);
}

int page_colour(Page *page, const char *name) {
    int number = page ? name_index_find(&page->colours, name) : 0;
    if (number >= 0)
        return number;
    const char *kept = arena_copy_text(&page->arena, name, strlen(name));
    number = kept ? name_index_add(&page->colours, kept, (int)page->colours.count) : -1;
    page->arena.failed |= number < 0;
    return number < 0 ? 0 : number;
}

void page_add_figure(Page *page, const Figure *figure, const char *svg, const char *csv) {
    Arena *arena = &page->arena;
    if (!RESERVE(page->figures, page->figure_capacity, page->figure_count + 1)) {
        arena->failed = true;
        return;
    }
    page->figures[page->figure_count++] =
        (SavedFigure){arena_printf(arena, "%s", figure->name), svg, arena_printf(arena, "%s", csv)};
    set_among_figures(page, true);
    write_element(page, "<figure>\n<h3>", figure->title, "</h3>\n");
    fputs(svg, page->html);
    if (figure->caption)
        write_element(page, "<figcaption>", figure->caption, "</figcaption>\n");
    fputs("</figure>\n", page->html);
}

static const char *folder_beside(const char *path, Arena *arena) {
    const char *dot = strrchr(path, '.');
    size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    return arena_printf(arena, "%.*s-figures", (int)stem, path);
}

Status page_check_path(const char *path, Error *error) {
    struct stat target;
    if (!path || fnmatch("*.htm", path, FNM_CASEFOLD) == 0 ||
        fnmatch("*.html", path, FNM_CASEFOLD) == 0 || stat(path, &target) != 0 ||
        !S_ISREG(target.st_mode) || target.st_size == 0)
        return STATUS_OK;
    if (file_starts_with(path, "<!DOCTYPE html>"))
        return STATUS_OK;
    return error_at(error, path, 0,
                    "a report would replace this file, which is no HTML page; choose a name that "
                    "ends in .html");
}

Status page_save(Page *page, const char *path, const char *folder, Error *error) {
    TRY(page_check_path(path, error));
    if (page)
        set_among_figures(page, false);
    if (!page || page->arena.failed || fflush(page->html) != 0 || ferror(page->html))
        return error_memory(error);
    struct stat target;
    bool is_stream = path && stat(path, &target) == 0 && !S_ISREG(target.st_mode);
    const char *own = path && !is_stream && !folder ? folder_beside(path, &page->arena) : NULL;
    if (page->arena.failed)
        return error_memory(error);
    if (folder || own)
        TRY(figures_save(page->figures, page->figure_count, own ? own : folder, error));
    if (own)
        figures_remove_others(page->figures, page->figure_count, own);
    if (!path)
        return STATUS_OK;
    OutputFile file;
    TRY(output_open(&file, path, error));
    fprintf(file.stream, "%s</body>\n</html>\n", page->text);
    return output_close(&file, STATUS_OK, error);
}
