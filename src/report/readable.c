#include "report/readable.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"

enum { MOST_DECIMALS = 9 };

/* Each unit serves from its `least` value up. */
static const struct {
    MetricUnit of;
    double least, factor;
    const char *name;
} UNITS[] = {
    {SHOW_SECONDS, 0, 1e-9, "ns"},     {SHOW_SECONDS, 1e-6, 1e-6, "µs"},
    {SHOW_SECONDS, 1e-3, 1e-3, "ms"},  {SHOW_SECONDS, 1, 1, "s"},
    {SHOW_SECONDS, 600, 60, "min"},    {SHOW_SECONDS, 7200, 3600, "h"},
    {SHOW_SECONDS, 864e3, 86400, "d"}, {SHOW_JOULES, 0, 1e-6, "µJ"},
    {SHOW_JOULES, 1e-3, 1e-3, "mJ"},   {SHOW_JOULES, 1, 1, "J"},
    {SHOW_JOULES, 1e3, 1e3, "kJ"},     {SHOW_JOULES, 1e6, 1e6, "MJ"},
    {SHOW_JOULES, 1e9, 1e9, "GJ"},     {SHOW_SHARE, 0, 0.01, "%"},
    {SHOW_NUMBER, 1e7, 1e6, "M"},      {SHOW_NUMBER, 1e9, 1e9, "G"},
};

Scale scale_for(MetricUnit unit, double typical, int digits) {
    double size = isfinite(typical) && typical != 0 ? fabs(typical) : 1;
    Scale scale = {1, "", 0};
    for (int i = 0; i < COUNT_OF(UNITS); i++)
        if (UNITS[i].of == unit && size >= UNITS[i].least)
            scale = (Scale){UNITS[i].factor, UNITS[i].name, 0};
    int decimals = digits - 1 - (int)floor(log10(size / scale.factor) + 1e-9);
    if (unit == SHOW_SHARE)
        decimals = size < 0.001 ? decimals - digits + 1 : digits - 2;
    if (typical == 0 || (unit == SHOW_COUNT && size == floor(size)))
        decimals = 0;
    scale.decimals = decimals < 0 ? 0 : decimals > MOST_DECIMALS ? MOST_DECIMALS : decimals;
    return scale;
}

/* Made from whole numbers, so that the locale plays no part. */
Readable readable_number(double value, int decimals) {
    Readable result = {"-"};
    if (!isfinite(value))
        return result;
    int exponent = 0;
    if (fabs(value) >= 1e15 || (value != 0 && fabs(value) < 1e-9 && decimals == MOST_DECIMALS)) {
        exponent = (int)floor(log10(fabs(value)));
        value /= pow(10, exponent);
        decimals = 2;
    }
    char digits[40];
    int count =
        snprintf(digits, sizeof digits, "%0*.0f", decimals + 1, fabs(value) * pow(10, decimals));
    char *end = result.text + (value < 0 && digits[strspn(digits, "0")]);
    for (int i = 0, whole = count - decimals; i < count; i++) {
        if (i > 0 && i <= whole && (whole - i) % 3 == 0)
            *end++ = i == whole ? '.' : ',';
        *end++ = digits[i];
    }
    if (exponent)
        snprintf(end, 16, "e%d", exponent);
    return result;
}

Readable readable_scaled(Scale scale, double value) {
    Readable result = readable_number(value / scale.factor, scale.decimals);
    size_t used = strlen(result.text);
    if (isfinite(value) && *scale.unit)
        snprintf(result.text + used, sizeof result.text - used, "%s%s",
                 *scale.unit == '%' ? "" : " ", scale.unit);
    return result;
}

Readable readable(MetricUnit unit, double value) {
    return readable_scaled(scale_for(unit, value, 3), value);
}

Readable readable_change(double change) {
    Readable size = readable_scaled(PERCENT, fabs(change)), result;
    snprintf(result.text, sizeof result.text, "%s%.60s",
             change > 0 && isfinite(change)   ? "+"
             : change < 0 && isfinite(change) ? "-"
                                              : "",
             size.text);
    return result;
}

Readable readable_margin(Scale scale, double margin) {
    Readable result = {""};
    double steps = pow(10, scale.decimals);
    if (isfinite(margin))
        snprintf(result.text, sizeof result.text, "± %.56s",
                 readable_number(ceil(margin / scale.factor * steps - 1e-6) / steps, scale.decimals)
                     .text);
    return result;
}

Readable metric_label(Metric metric) {
    const char *name = metric == METRIC_P999_RESPONSE ? "p99.9" : METRICS[metric].name;
    Readable label;
    snprintf(label.text, sizeof label.text, "%s", name);
    for (char *c = label.text; *c; c++)
        if (*c == '_')
            *c = METRICS[metric].scope == OVER_TASKS_QUANTILE ? '\0' : ' ';
    return label;
}
