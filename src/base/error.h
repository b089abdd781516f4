/* Errors written for the user. The library never prints or exits. */
#pragma once

typedef enum {
    STATUS_OK = 0,
    STATUS_FAILED = 1,      /* the machine let us down: memory, disk, a diverged training */
    STATUS_BAD_INPUT = 2,   /* the user can fix it */
    STATUS_INTERRUPTED = 3, /* asked to stop */
} Status;

typedef struct {
    Status status;
    char message[2048];
} Error;

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        Status tried_ = (call);                                                                    \
        if (tried_ != STATUS_OK)                                                                   \
            return tried_;                                                                         \
    } while (0)

/* Writes "file:line: message", without the file if it is NULL or the line if it is 0. */
PRINTF_LIKE(5)
void error_write(Error *error, Status status, const char *file, long line, const char *format, ...);

/* Each fills `error` and gives its status. Macros, so that analysers see a nonzero result. */
#define error_at(error, file, line, ...)                                                           \
    (error_write(error, STATUS_BAD_INPUT, file, line, __VA_ARGS__), STATUS_BAD_INPUT)
#define error_input(error, ...) error_at(error, NULL, 0, __VA_ARGS__)
#define error_failed(error, ...)                                                                   \
    (error_write(error, STATUS_FAILED, NULL, 0, __VA_ARGS__), STATUS_FAILED)
#define error_memory(error) error_failed(error, "out of memory")
#define error_interrupted(error)                                                                   \
    (error_write(error, STATUS_INTERRUPTED, NULL, 0, "interrupted"), STATUS_INTERRUPTED)

/* Adds text to the end of a message already written. */
PRINTF_LIKE(2) void error_append(Error *error, const char *format, ...);
