#include "base/csv.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

static void put_field(Csv *csv, const char *text, size_t length) {
    if (csv->in_row)
        putc_unlocked(',', csv->stream);
    csv->in_row = true;
    fwrite_unlocked(text, 1, length, csv->stream);
}

static bool reads_as_formula(const char *text, size_t length) {
    double number = 0;
    return length > 0 && strchr("=+-@\t\r", text[0]) &&
           number_parse(text, length, &number) != length;
}

void csv_text(Csv *csv, const char *text) {
    text = text ? text : "";
    size_t length = strlen(text);
    bool formula = reads_as_formula(text, length);
    if (strcspn(text, ",;\t\"\r\n") == length) {
        put_field(csv, "'", formula);
        fwrite_unlocked(text, 1, length, csv->stream);
        return;
    }
    put_field(csv, "\"'", 1 + formula);
    for (; *text; text++) {
        if (*text == '"')
            putc_unlocked('"', csv->stream);
        putc_unlocked(*text, csv->stream);
    }
    putc_unlocked('"', csv->stream);
}

void csv_number(Csv *csv, double value) {
    char text[NUMBER_TEXT_SIZE];
    size_t length = isfinite(value) ? number_format(value, text) : 0;
    put_field(csv, length ? text : "", length);
}

void csv_time(Csv *csv, int64_t origin, double seconds) {
    char text[NUMBER_TEXT_SIZE];
    size_t length = isfinite(seconds) ? number_format_time(origin, seconds, text) : 0;
    put_field(csv, length ? text : "", length);
}

void csv_end_row(Csv *csv) {
    putc_unlocked('\n', csv->stream);
    csv->in_row = false;
}
