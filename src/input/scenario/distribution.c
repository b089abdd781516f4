/* Quantities that may be drawn at random. */
#include <math.h>

#include "input/scenario/reader.h"

/* In the order of DistributionKind. */
static const char *const KINDS[] = {"constant",  "uniform", "normal", "exponential",
                                    "lognormal", "pareto",  NULL};
static const struct {
    const char *keys;
    const char *needs[2];
} KEYS_OF_KIND[] = {
    {"mean ", {"mean"}},
    {"min max step ", {"min", "max"}},
    {"mean sd min max step ", {"mean", "sd"}},
    {"mean min max step ", {"mean"}},
    {"mean sigma min max step ", {"mean", "sigma"}},
    {"mean alpha min max step ", {"mean", "alpha"}},
};

static Field in_range(Field range, const char *key, size_t offset) {
    range.key = key;
    range.offset = offset;
    return range;
}

static Status check_bounds(Reader *reader, const Setting *map, Field range,
                           const Distribution *distribution) {
    if (distribution->min > distribution->max)
        return setting_error(reader->error, map, "%s has a min above its max", map->path);
    if (range.above_min && !setting_find(map, "min"))
        return setting_error(reader->error, map,
                             "%s needs a 'min' above %g, since it could draw that little",
                             map->path, range.min);
    if (distribution->mean == 0 && distribution->kind >= DISTRIBUTION_EXPONENTIAL)
        return setting_error(reader->error, setting_find(map, "mean"), "%s.mean must be above 0",
                             map->path);
    if (distribution->step > 0 && distribution->step > distribution->max - distribution->min &&
        distribution->max > distribution->min)
        return setting_error(reader->error, setting_find(map, "step"),
                             "%s.step is wider than the range from min to max", map->path);
    return STATUS_OK;
}

Status read_distribution(Reader *reader, Setting *setting, Field range,
                         Distribution *distribution) {
    if (!setting)
        return STATUS_OK;
    range.type = FIELD_NUMBER;
    if (setting->kind != SETTING_MAP) {
        double value = 0;
        TRY(setting_read_field(setting, &range, &value, reader->error));
        *distribution = distribution_constant(value);
        return STATUS_OK;
    }
    const Field fields[] = {
        CHOICE(Distribution, kind, "distribution", KINDS),
        in_range(range, "mean", offsetof(Distribution, mean)),
        NUMBER(Distribution, shape, "sd", .quantity = range.quantity),
        NUMBER(Distribution, shape, "sigma", .max = 10),
        POSITIVE(Distribution, shape, "alpha", .min = 1),
        in_range(range, "min", offsetof(Distribution, min)),
        in_range(range, "max", offsetof(Distribution, max)),
        POSITIVE(Distribution, step, "step", .quantity = range.quantity),
    };
    Distribution all_keys = {0};
    TRY(read_fields(reader, setting, FIELDS_OF(fields), &all_keys));
    TRY(require_key(reader, setting, "distribution", "exponential"));
    const char *kind = KINDS[all_keys.kind];
    TRY(keep_keys_of_kind(reader, setting, "distribution", kind, KEYS_OF_KIND[all_keys.kind].keys));
    for (int i = 0; i < 2; i++) {
        const char *key = KEYS_OF_KIND[all_keys.kind].needs[i];
        if (key && !setting_find(setting, key))
            return setting_error(reader->error, setting, "%s is %s, which needs '%s'",
                                 setting->path, kind, key);
    }
    *distribution = (Distribution){.min = range.min, .max = range.max > 0 ? range.max : INFINITY};
    TRY(read_fields(reader, setting, FIELDS_OF(fields), distribution));
    if (distribution->kind != DISTRIBUTION_CONSTANT)
        return check_bounds(reader, setting, range, distribution);
    *distribution = distribution_constant(distribution->mean);
    return STATUS_OK;
}
