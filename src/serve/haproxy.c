#include "serve/haproxy.h"

#include <stdlib.h>

static const double LEAST_TRUST = 2, TRUST_IN_POLLS = 5; /* for which a state is steered by */

int haproxy_node(const Dispatcher *dispatcher, Span server) {
    char name[SERVER_NAME_SIZE] = "";
    if (span_length(server) >= sizeof name)
        return NO_NODE;
    memcpy(name, server.at, span_length(server));
    return name_index_find(&dispatcher->cluster->node_index, name);
}

/* NAN for anything but a whole number from 0, such as the -1 of a timer that never ran. */
static double count_of(Span field) {
    unsigned long long value = 0;
    return span_take_digits(&field, 15, &value) && span_is_empty(field) ? (double)value : NAN;
}

void haproxy_hear_log(Dispatcher *dispatcher, double now, Span line) {
    static const char MARK[] = "skedge=";
    while (line.end > line.at && (unsigned char)line.end[-1] <= ' ')
        line.end--;
    /* Only the last word is read, since a client chooses much of what comes before it. */
    const char *space = memrchr(line.at, ' ', span_length(line));
    line.at = space ? space + 1 : line.at;
    if (!span_starts(line, MARK))
        return;
    line.at += strlen(MARK);
    Span id = span_take_until(&line, ','), server = span_take_until(&line, ',');
    double status = count_of(span_take_until(&line, ','));
    Span termination = span_take_until(&line, ',');
    double receiving = count_of(span_take_until(&line, ',')), active = count_of(line);
    if (span_is(id, "-")) /* a request for another backend */
        return;
    if (span_is_empty(id) || span_is_empty(line)) {
        dispatcher->counters.refusals[REFUSAL_REQUEST]++;
        return;
    }
    /* Under a millisecond, HAProxy's timers say nothing, and our own clock is used. */
    EndReport report = {.key = dispatcher_key(dispatcher, id),
                        .completed = status < 500 && span_starts(termination, "--"),
                        .is_rejected = status >= 400,
                        .names_node = true,
                        .node = haproxy_node(dispatcher, server),
                        .response = active > receiving ? (active - receiving) / 1000 : NAN,
                        .duration = NAN};
    dispatcher_end(dispatcher, now, &report);
}

/* The columns are be_id, be_name, srv_id, srv_name, srv_addr, srv_op_state, srv_admin_state and
 * srv_uweight. A server that is warming up is left to HAProxy, which knows how far it has come. */
static bool is_ready(Span row, Span *name) {
    enum { RUNNING = 2, MAINTENANCE_OR_DRAIN = 0x3b };
    Span column[8];
    for (int i = 0; i < COUNT_OF(column); i++)
        column[i] = span_take_word(&row);
    *name = column[3];
    double administration = count_of(column[6]);
    return count_of(column[5]) == RUNNING && administration < 256 &&
           !((int)administration & MAINTENANCE_OR_DRAIN) && count_of(column[7]) > 0;
}

enum { SERVER_ABSENT, SERVER_DOWN, SERVER_READY };

Status haproxy_hear_states(Dispatcher *dispatcher, double now, Span answer, Error *mismatch,
                           Error *error) {
    Cluster *cluster = dispatcher->cluster;
    const HaproxyConfig *config = &dispatcher->setup->config.haproxy;
    Span version = span_take_until(&answer, '\n');
    /* An error can follow the version line, in place of the header. */
    Span header = span_is(version, "1") ? span_take_until(&answer, '\n') : version;
    if (!span_starts(header, "# be_id be_name srv_id srv_name"))
        return error_failed(error, "it answered '%.*s'", SPAN_SHOWN(header));
    if (span_length(answer) < 1 || answer.end[-1] != '\n' || answer.end[-2] != '\n')
        return error_failed(error, "its answer was cut short");
    uint8_t *states = calloc((size_t)cluster->model.node_count, 1);
    if (!states)
        return error_memory(error);
    mismatch->message[0] = '\0';
    for (Span row, name; !span_is_empty(row = span_take_until(&answer, '\n'));) {
        bool ready = is_ready(row, &name);
        int node = haproxy_node(dispatcher, name);
        if (node != NO_NODE)
            states[node] = ready ? SERVER_READY : SERVER_DOWN;
        else if (ready)
            (void)error_input(mismatch,
                              "HAProxy's server %s/%.*s is not a node of the scenario, so skedge "
                              "sends it nothing",
                              config->backend, SPAN_SHOWN(name));
    }
    for (int i = 0; i < cluster->model.node_count; i++) {
        cluster_set_down(cluster, now, i, DOWN_BY_HAPROXY, states[i] != SERVER_READY);
        if (states[i] == SERVER_ABSENT && !mismatch->message[0])
            (void)error_input(mismatch, "HAProxy's backend %s has no server called %s",
                              config->backend, cluster->model.nodes[i].name);
    }
    free(states);
    dispatcher->states_expire = now + greater(LEAST_TRUST, TRUST_IN_POLLS * config->poll);
    return STATUS_OK;
}
