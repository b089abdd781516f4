/* Decimal numbers to and from text, whatever the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NUMBER_TEXT_SIZE = 400 };

/* Reads a finite decimal number from the start of `text`, correctly rounded. Returns the bytes
 * taken, or 0 if there is none. */
size_t number_parse(const char *text, size_t length, double *value);

/* The double nearest to digits * 10^exponent. */
double number_from_decimal(uint64_t digits, int exponent);

/* Writes the shortest text that reads back as `value`, and returns its length. */
size_t number_format(double value, char text[NUMBER_TEXT_SIZE]);

/* Writes origin + seconds as a plain decimal, losing no digit of `seconds`. */
size_t number_format_time(int64_t origin, double seconds, char text[NUMBER_TEXT_SIZE]);
