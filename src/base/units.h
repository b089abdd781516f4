/* Numbers with units, as users write them. */
#pragma once

#include <stdbool.h>

typedef enum {
    QUANTITY_PLAIN,
    QUANTITY_TIME,          /* seconds; a bare number is seconds */
    QUANTITY_DATA,          /* bits; needs a unit */
    QUANTITY_DATA_RATE,     /* bits per second; needs a unit */
    QUANTITY_WORK,          /* a bare number, or cycles */
    QUANTITY_SPEED,         /* a bare number, or hertz */
    QUANTITY_FREQUENCY,     /* events per second; a bare number is per second */
    QUANTITY_BANDWIDTH,     /* hertz */
    QUANTITY_POWER,         /* watts; also in dBm or dBW */
    QUANTITY_POWER_DENSITY, /* watts per hertz; also in dBm/Hz; needs a unit */
    QUANTITY_GAIN,          /* a ratio; also in dB */
    QUANTITY_DISTANCE,      /* metres */
    QUANTITY_VELOCITY,      /* metres per second */
} Quantity;

/* What one `unit`, such as "ms" or "Mbit", is in the quantity's base unit; 0 if it is no such
 * unit. */
double unit_factor(Quantity quantity, const char *unit);

/* Reads a finite number and its unit, such as "14 Mbit/s" or "100ms". */
bool quantity_parse(Quantity quantity, const char *text, double *value);

/* What to ask for in a message, such as "a time, such as '100 ms'". */
const char *quantity_description(Quantity quantity);
