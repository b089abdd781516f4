#include "report/canvas.h"

#include <math.h>
#include <stdlib.h>

#include "report/escape.h"
#include "report/figure_files.h"

enum { FONT_SIZE = 12, KEY_STEPS = 20, WIDEST_ROW_LABEL = 170 };

bool canvas_begin(Canvas *canvas, Page *page, const Figure *figure) {
    if (!page || page_arena(page)->failed)
        return false;
    *canvas = (Canvas){.page = page, .figure = figure};
    canvas->svg = open_memstream(&canvas->svg_text, &canvas->svg_size);
    canvas->csv.stream = open_memstream(&canvas->csv_text, &canvas->csv_size);
    /* A program that embeds the library may have asked for decimal commas. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain)
        canvas->callers_locale = uselocale(plain);
    const char *title = printable_copy(page_arena(page), figure->title);
    if (!canvas->svg || !canvas->csv.stream || !plain || !title) {
        page_arena(page)->failed = true;
        canvas_end(canvas, 0);
        return false;
    }
    fputs("<title>", canvas->svg);
    write_xml(title, canvas->svg);
    fputs("</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", canvas->svg);
    return true;
}

void canvas_end(Canvas *canvas, double height) {
    Arena *arena = page_arena(canvas->page);
    if (canvas->svg && fclose(canvas->svg) != 0)
        arena->failed = true;
    if (canvas->csv.stream && fclose(canvas->csv.stream) != 0)
        arena->failed = true;
    int whole = (int)ceil(height) + MARGIN;
    const char *svg =
        arena->failed ? NULL
                      : arena_printf(arena,
                                     FIGURE_OPENING
                                     " role=\"img\" width=\"%d\" "
                                     "height=\"%d\" viewBox=\"0 0 %d %d\" font-size=\"%d\" "
                                     "font-family=\"Helvetica,Arial,'Liberation Sans',sans-serif\" "
                                     "fill=\"" INK_COLOUR "\">\n%s</svg>\n",
                                     canvas->figure->name, CANVAS_WIDTH, whole, CANVAS_WIDTH, whole,
                                     FONT_SIZE, canvas->svg_text);
    if (svg)
        page_add_figure(canvas->page, canvas->figure, svg, canvas->csv_text);
    if (canvas->callers_locale)
        freelocale(uselocale(canvas->callers_locale));
    free(canvas->svg_text);
    free(canvas->csv_text);
}

/* Sized for DejaVu Sans, the widest font that a browser is likely to fall back on. */
static double character_width(uint32_t code) {
    bool is_ascii = code < 0x80;
    double ems = is_ascii && strchr(" .,:;'|!ijlftr()[]/-I", (int)code)         ? 0.42
                 : !is_ascii || strchr("mwMW%@", (int)code)                     ? 1.05
                 : (code >= 'a' && code <= 'z') || (code >= '0' && code <= '9') ? 0.64
                                                                                : 0.84;
    return ems * FONT_SIZE;
}

double text_width(const char *text) {
    double width = 0;
    while (*text)
        width += character_width(next_character(&text));
    return width;
}

static const char *cut_to_fit(Arena *arena, const char *text, double room) {
    if (text_width(text) <= room + 1e-6)
        return text;
    const char *end = text;
    double width = text_width("…");
    for (const char *next = text;
         *next && (width += character_width(next_character(&next))) <= room;)
        end = next;
    return arena_printf(arena, "%.*s…", (int)(end - text), text);
}

void draw_text(Canvas *canvas, double x, double y, Anchor anchor, double room, const char *text) {
    static const char *const ANCHORS[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    Arena *arena = page_arena(canvas->page);
    const char *printable = printable_copy(arena, text);
    const char *shown = printable ? cut_to_fit(arena, printable, room) : NULL;
    if (!shown)
        return;
    fprintf(canvas->svg, "<text x=\"%.1f\" y=\"%.1f\"%s>", x, y + 0.35 * FONT_SIZE,
            ANCHORS[anchor]);
    write_xml(shown, canvas->svg);
    fputs("</text>\n", canvas->svg);
}

void draw_line(Canvas *canvas, double x1, double y1, double x2, double y2, const char *colour,
               double width) {
    fprintf(canvas->svg, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\" stroke-width=\"%g\"/>\n",
            x1, y1, x2, y2, colour, width);
}

void draw_box(Canvas *canvas, double x, double y, double width, double height, const char *colour) {
    fprintf(canvas->svg, "<path d=\"M%.1f %.1fh%.1fv%.1fh%.1fz\" fill=\"%s\"/>\n", x, y, width,
            height, -width, colour);
}

void draw_dot(Canvas *canvas, double x, double y, double radius, const char *colour) {
    fprintf(canvas->svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"%s\"/>\n", x, y, radius,
            colour);
}

/* Okabe and Ito's, with grey for the yellow that a thin line on white would lose. */
static const char *const PALETTE[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000", "#999999"};

const char *series_colour(int number) {
    return PALETTE[number % COUNT_OF(PALETTE)];
}

const char *series_dashes(int number) {
    static const char *const DASHES[] = {"none", "7 3", "2 3", "8 3 2 3"};
    return DASHES[number / COUNT_OF(PALETTE) % COUNT_OF(DASHES)];
}

Readable shade(double share) {
    static const double STOPS[][3] = {
        {250, 245, 200}, {160, 215, 180}, {65, 170, 195}, {35, 95, 170}, {10, 30, 90}};
    double place = (share > 0 ? lesser(share, 1) : 0) * (COUNT_OF(STOPS) - 1);
    int stop = (int)lesser(place, COUNT_OF(STOPS) - 2);
    unsigned colour = 0;
    for (int i = 0; i < 3; i++)
        colour =
            colour << 8 | (unsigned)lround(STOPS[stop][i] +
                                           (place - stop) * (STOPS[stop + 1][i] - STOPS[stop][i]));
    Readable text;
    snprintf(text.text, sizeof text.text, "#%06x", colour);
    return text;
}

double draw_shade_key(Canvas *canvas, double y, const Axis *axis, double most) {
    const double left = 190, step = 6, middle = y + LINE_HEIGHT / 2.0;
    double right = left + KEY_STEPS * step;
    draw_text(canvas, left - 24, middle, ANCHOR_END, left - 24 - MARGIN, axis->label);
    draw_text(canvas, left - 4, middle, ANCHOR_END, 16, "0");
    for (int i = 0; i < KEY_STEPS; i++)
        draw_box(canvas, left + i * step, middle - 5, step + 0.4, 10,
                 shade(i / (KEY_STEPS - 1.0)).text);
    draw_text(canvas, right + 4, middle, ANCHOR_START, CANVAS_WIDTH - right - 4 - MARGIN,
              readable_scaled(scale_for(axis->unit, most, 2), most).text);
    return y + LINE_HEIGHT;
}

double row_label_width(const char *const *labels, int count) {
    double width = 0;
    for (int i = 0; i < count; i++)
        width = greater(width, text_width(labels[i]));
    return lesser(width, WIDEST_ROW_LABEL);
}

void csv_axis_heading(Canvas *canvas, const Axis *axis, const char *ending) {
    const char *unit = axis->unit == SHOW_SECONDS  ? "s"
                       : axis->unit == SHOW_JOULES ? "J"
                                                   : axis->unit_name;
    csv_text(&canvas->csv, arena_printf(page_arena(canvas->page), "%s%s%s%s%s", axis->label, ending,
                                        unit ? " (" : "", unit ? unit : "", unit ? ")" : ""));
}
