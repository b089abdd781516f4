#include "base/json_output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *json_figure(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

double json_figure_value(const json_t *figure) {
    return json_is_number(figure) ? json_number_value(figure) : NAN;
}

json_t *json_figures(const double *values, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        array = json_with_item(array, json_figure(values[i]));
    return array;
}

json_t *json_text(const char *text) {
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (!ascii)
        return string;
    for (char *c = ascii; *c; c++)
        if (*c & 0x80)
            *c = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

json_t *json_with_item(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *json_with_key(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

Status json_write(json_t *json, FILE *stream, Error *error) {
    char *text = json ? json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) : NULL;
    json_decref(json);
    if (!text)
        return error_memory(error);
    fprintf(stream, "%s\n", text);
    free(text);
    return STATUS_OK;
}

double as_in_json(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    return strtod(text, NULL);
}
