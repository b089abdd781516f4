/* What HAProxy tells in text: the end of a request, and the state of its servers. */
#pragma once

#include "serve/dispatcher.h"

enum { SERVER_NAME_SIZE = 100 }; /* two such names fit the smallest SPOP frame */

/* The node that has a server's name, or NO_NODE. */
int haproxy_node(const Dispatcher *dispatcher, Span server);

/* Takes a log line that ends in " skedge=ID,SERVER,STATUS,TERMINATION,TR,Ta". Others are ignored.
 */
void haproxy_hear_log(Dispatcher *dispatcher, double now, Span line);

/* Takes the answer to "show servers state BACKEND". Nodes that it does not show as running and
 * ready get no work. `mismatch` is empty unless the servers and the nodes differ. */
Status haproxy_hear_states(Dispatcher *dispatcher, double now, Span answer, Error *mismatch,
                           Error *error);
