/* Users' text, written so that it stays text. All but printable_copy take valid UTF-8. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/memory.h"

/* A copy with '?' for each control character and each byte that is not UTF-8. */
char *printable_copy(Arena *arena, const char *text);

/* Reads one character and moves past it. */
uint32_t next_character(const char **text);

/* The columns that it takes on a terminal. */
int text_columns(const char *text);

void write_xml(const char *text, FILE *stream); /* for HTML and SVG, attributes included */
void write_markdown(const char *text, FILE *stream);
void write_latex(const char *text, FILE *stream);
