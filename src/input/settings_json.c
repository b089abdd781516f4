/* Settings as JSON, which reads back as the same settings. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/number.h"
#include "input/settings.h"

static json_t *scalar_to_json(const Setting *setting) {
    const char *text = setting->text;
    if (!setting->quoted && *text && strchr("-0123456789tf", *text)) {
        json_t *typed = json_loads(text, JSON_DECODE_ANY, NULL);
        if (typed)
            return typed;
    }
    json_t *string = json_string(text);
    /* A path need not be UTF-8, but JSON must be. */
    return string ? string : json_string("(not UTF-8)");
}

json_t *setting_to_json(const Setting *setting) {
    if (!setting)
        return json_null();
    if (setting->kind == SETTING_SCALAR)
        return scalar_to_json(setting);
    json_t *json = setting->kind == SETTING_MAP ? json_object() : json_array();
    for (int i = 0; json && i < setting->count; i++) {
        json_t *item = setting_to_json(setting->items[i]);
        if (setting->kind == SETTING_MAP ? json_object_set_new(json, setting->items[i]->key, item)
                                         : json_array_append_new(json, item)) {
            json_decref(json);
            return NULL;
        }
    }
    return json;
}

static json_t *number_to_json(double number, Quantity quantity) {
    if (!isfinite(number))
        return json_null();
    if (quantity != QUANTITY_DATA && quantity != QUANTITY_DATA_RATE)
        return json_real(number);
    char text[NUMBER_TEXT_SIZE];
    number_format(number, text);
    return json_sprintf("%s %s", text, quantity == QUANTITY_DATA ? "bit" : "bit/s");
}

/* JSON's null if the field is unset: a default outside its range stands for "not given". */
static json_t *field_to_json(const Field *field, const void *source) {
    const void *place = (const char *)source + field->offset;
    double number = 0;
    switch (field->type) {
    case FIELD_NUMBER:
        number = *(const double *)place;
        break;
    case FIELD_INT:
        number = *(const int *)place;
        break;
    case FIELD_COUNT:
        number = (double)*(const int64_t *)place;
        break;
    case FIELD_BOOL:
        return json_boolean(*(const bool *)place);
    case FIELD_CHOICE:
        return *(const int *)place < 0 ? json_null()
                                       : json_string(field->choices[*(const int *)place]);
    case FIELD_TEXT:
        return *(const char *const *)place ? json_string(*(const char *const *)place) : json_null();
    case FIELD_BRANCH:
        return json_null();
    }
    if (number < field->min || (field->above_min && number == field->min) ||
        (field->max != 0 && number > field->max))
        return json_null();
    if (field->type == FIELD_NUMBER)
        return number_to_json(number, field->quantity);
    return fabs(number) < 0x1p53 ? json_integer((json_int_t)number) : json_null();
}

json_t *fields_to_json(const Field *fields, int field_count, const void *source) {
    json_t *json = json_object();
    for (int i = 0; json && i < field_count; i++) {
        json_t *value = field_to_json(&fields[i], source);
        if (!json_is_null(value) && json_object_set_new(json, fields[i].key, value)) {
            json_decref(json);
            return NULL;
        }
    }
    return json;
}
