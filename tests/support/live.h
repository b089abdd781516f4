/* Real processes and loopback sockets, for the tests of `skedge serve`. Nothing here is timed: a
 * wait ends when its condition holds, and fails the test only after a minute. */
#pragma once

#include <stdbool.h>

#include "support/command.h"

/* Runs a shell command in the scratch folder, with its output added to the scratch file `log`. */
pid_t launch(const char *log, const char *command);

/* Sends the signal, waits, and gives the exit code, or 128 plus the signal that ended it. */
int stop(pid_t process, int signal_number);

/* A teardown: kills whatever was launched and still runs. */
int stop_all(void **state);

void wait_a_little(int tries, const char *what, const char *file, int line);
#define await(condition)                                                                           \
    for (int tries_ = 0; !(condition); tries_++)                                                   \
    wait_a_little(tries_, #condition, __FILE__, __LINE__)

bool log_has(const char *log, const char *part);

int free_port(void);
int connect_to(int port); /* -1 if it is refused */
void send_text(int socket, const char *text);
const char *read_to_end(int socket); /* and close it */

/* The whole response, or "" if the connection is refused. `headers` ends with a line end. */
const char *http(int port, const char *method_and_path, const char *headers, const char *body);

/* The value of a line of /metrics, such as "in_flight"; NAN if it cannot be had. */
double metric(int port, const char *name);
