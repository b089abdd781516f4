#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 0))) static void append(Error *error, const char *format,
                                                         va_list arguments) {
    size_t used = strlen(error->message);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    /* Messages quote users' text, which must not steer the terminal. */
    for (char *c = error->message + used; *c; c++)
        if (((unsigned char)*c < ' ' && *c != '\n') || *c == '\x7f')
            *c = '?';
}

void error_append(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
}

void error_write(Error *error, Status status, const char *file, long line, const char *format,
                 ...) {
    error->status = status;
    error->message[0] = '\0';
    if (file && line > 0)
        error_append(error, "%s:%ld: ", file, line);
    else if (file)
        error_append(error, "%s: ", file);
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
}
