/* Axes: their range, unit and ticks. */
#include <math.h>

#include "report/canvas.h"

enum { LABEL_GAP = 10, MOST_STEPS = 7 };

Ruler ruler_begin(const Axis *axis) {
    Ruler ruler = {.axis = axis, .low = INFINITY, .high = -INFINITY, .scale = {1, "", 0}};
    if (axis->from_zero)
        ruler_cover(&ruler, 0);
    return ruler;
}

bool ruler_shows(const Ruler *ruler, double value) {
    return fabs(value) < 1e150 && (value > 1e-150 || !ruler->axis->logarithmic);
}

void ruler_cover(Ruler *ruler, double value) {
    if (!ruler_shows(ruler, value))
        return;
    ruler->low = lesser(ruler->low, value);
    ruler->high = greater(ruler->high, value);
}

double ruler_place(const Ruler *ruler, double value) {
    double share = !ruler->axis->logarithmic ? (value - ruler->low) / (ruler->high - ruler->low)
                   : value > 0 ? log(value / ruler->low) / log(ruler->high / ruler->low)
                               : 0;
    return ruler->from + lesser(greater(share, 0), 1) * (ruler->to - ruler->from);
}

/* `shown` is in the ruler's unit, and a multiple of `step`. */
static void add_tick(Ruler *ruler, double shown, double step) {
    if (ruler->tick_count == MAX_TICKS)
        return;
    int decimals = (int)ceil(-log10(step) - 1e-9);
    Readable label = {"0"};
    if (decimals <= 5 && fabs(shown) < 1e9)
        label = readable_number(shown, decimals > 0 ? decimals : 0);
    else if (shown != 0)
        snprintf(label.text, sizeof label.text, "%.9g", shown);
    ruler->label[ruler->tick_count] = label;
    ruler->tick[ruler->tick_count++] = shown * ruler->scale.factor;
}

/* The values 1, 2, 5, 10, 20, … and their fractions, by number. */
static double round_value(int index) {
    static const double LEADS[] = {1, 2, 5};
    int decade = (int)floor(index / 3.0);
    return LEADS[index - 3 * decade] * pow(10, decade);
}

/* The number of the least round value that is no less than `value`. */
static int round_index_above(double value) {
    int index = 3 * (int)floor(log10(value));
    while (round_value(index) < value * (1 - 1e-9))
        index++;
    return index;
}

static void linear_ticks(Ruler *ruler, int steps, bool widen) {
    double factor = ruler->scale.factor, low = ruler->low / factor, high = ruler->high / factor;
    double step = round_value(round_index_above((high - low) / steps));
    if (ruler->axis->unit == SHOW_COUNT)
        step = greater(step, 1);
    double first = widen ? floor(low / step + 1e-9) : ceil(low / step - 1e-9);
    double last = widen ? ceil(high / step - 1e-9) : floor(high / step + 1e-9);
    for (int i = 0; i <= last - first; i++)
        add_tick(ruler, (first + i) * step, step);
    if (widen && last > first) {
        ruler->low = first * step * factor;
        ruler->high = last * step * factor;
    }
}

static void logarithmic_ticks(Ruler *ruler, int steps) {
    double factor = ruler->scale.factor;
    int first = round_index_above(ruler->low / factor * (1 + 2e-9)) - 1;
    int last = round_index_above(ruler->high / factor);
    last += last == first;
    int stride = last - first <= steps ? 1 : 3 * (int)ceil((last - first) / (3.0 * steps));
    for (int index = first; index <= last; index++)
        if (index % stride == 0)
            add_tick(ruler, round_value(index), round_value(index));
    ruler->low = round_value(first) * factor;
    ruler->high = round_value(last) * factor;
}

static void category_ticks(Ruler *ruler, int steps) {
    int count = ruler->axis->category_count, stride = (count + steps - 1) / steps;
    ruler->low = -0.5;
    ruler->high = count - 0.5;
    for (int i = 0; i < count; i += stride) {
        snprintf(ruler->label[ruler->tick_count].text, sizeof(Readable), "%s",
                 ruler->axis->categories[i]);
        ruler->tick[ruler->tick_count++] = i;
    }
}

/* `widen` lets a linear range grow to the next ticks. */
static Ruler laid_out(Ruler ruler, int steps, bool widen) {
    const Axis *axis = ruler.axis;
    if (ruler.low > ruler.high)
        ruler.low = ruler.high = 1;
    if (ruler.high - ruler.low <= 1e-7 * fabs(ruler.high)) {
        double spread = ruler.high == 0 ? 1 : 0.1 * fabs(ruler.high);
        ruler.low -= ruler.low == 0 ? 0 : spread;
        ruler.high += spread;
    }
    double largest = greater(fabs(ruler.low), fabs(ruler.high));
    ruler.scale = scale_for(axis->unit, axis->logarithmic ? lesser(largest, 1) : largest, 3);
    if (axis->categories)
        category_ticks(&ruler, steps);
    else if (axis->logarithmic)
        logarithmic_ticks(&ruler, steps);
    else
        linear_ticks(&ruler, steps, widen);
    return ruler;
}

static double widest_label(const Ruler *ruler) {
    double width = 0;
    for (int i = 0; i < ruler->tick_count; i++)
        width = greater(width, text_width(ruler->label[i].text));
    return width;
}

static void draw_name(Canvas *canvas, const Ruler *ruler, double x, double y, Anchor anchor) {
    const char *unit = ruler->scale.unit, *own = ruler->axis->unit_name;
    bool has_unit = *unit || own;
    const char *name = arena_printf(page_arena(canvas->page), "%s%s%s%s%s%s", ruler->axis->label,
                                    has_unit ? " (" : "", unit, *unit && own ? " " : "",
                                    own ? own : "", has_unit ? ")" : "");
    name = text_or_empty(name);
    if (anchor == ANCHOR_MIDDLE)
        x = greater(lesser(x, CANVAS_WIDTH - MARGIN - text_width(name) / 2), CANVAS_WIDTH / 2.0);
    draw_text(canvas, x, y, anchor, CANVAS_WIDTH - 2 * MARGIN, name);
}

double draw_y_axis(Canvas *canvas, Ruler *ruler, double top, double bottom) {
    *ruler = laid_out(*ruler, MOST_STEPS - 1, true);
    ruler->from = bottom;
    ruler->to = top;
    double width = lesser(widest_label(ruler), CANVAS_WIDTH / 3.0), left = MARGIN + width + 6;
    draw_name(canvas, ruler, MARGIN, top - LINE_HEIGHT - 2, ANCHOR_START);
    for (int i = 0; i < ruler->tick_count; i++) {
        double y = ruler_place(ruler, ruler->tick[i]);
        draw_line(canvas, left, y, CANVAS_WIDTH - MARGIN, y, GRID_COLOUR, 1);
        draw_text(canvas, left - 6, y, ANCHOR_END, width, ruler->label[i].text);
    }
    return left;
}

static double tick_spacing(const Ruler *ruler) {
    double spacing = ruler->to - ruler->from;
    for (int i = 1; i < ruler->tick_count; i++)
        spacing = lesser(spacing, ruler_place(ruler, ruler->tick[i]) -
                                      ruler_place(ruler, ruler->tick[i - 1]));
    return spacing;
}

/* As many ticks as have room for their labels. Categories are cut short rather than left out. */
static Ruler fitted_across(const Ruler *covered, double left) {
    for (int steps = covered->axis->categories ? 10 : MOST_STEPS;; steps--) {
        Ruler ruler = laid_out(*covered, steps, false);
        double overhang = ruler.axis->categories ? 0 : lesser(widest_label(&ruler) / 2, 60);
        ruler.from = greater(left, overhang + 1);
        ruler.to = CANVAS_WIDTH - greater(MARGIN, overhang + 1);
        if (steps == 1 || (ruler.axis->categories && ruler.tick_count <= 5) ||
            widest_label(&ruler) + LABEL_GAP <= tick_spacing(&ruler))
            return ruler;
    }
}

double draw_x_axis(Canvas *canvas, Ruler *ruler, double left, double top, double bottom) {
    *ruler = fitted_across(ruler, left);
    draw_line(canvas, left, bottom, CANVAS_WIDTH - MARGIN, bottom, INK_COLOUR, 1);
    for (int i = 0; i < ruler->tick_count; i++) {
        double x = ruler_place(ruler, ruler->tick[i]);
        double room = lesser(tick_spacing(ruler) - 4, 2 * lesser(x, CANVAS_WIDTH - x));
        draw_line(canvas, x, top, x, bottom, GRID_COLOUR, 1);
        draw_line(canvas, x, bottom, x, bottom + 4, INK_COLOUR, 1);
        draw_text(canvas, x, bottom + 14, ANCHOR_MIDDLE, room, ruler->label[i].text);
    }
    double middle = (left + CANVAS_WIDTH) / 2;
    draw_name(canvas, ruler, middle, bottom + 14 + LINE_HEIGHT, ANCHOR_MIDDLE);
    return bottom + 14 + 1.5 * LINE_HEIGHT;
}
