#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "testbed.h"

void set_alarm(struct event *timer, double when) {
    int64_t wait = (int64_t)(greater(when - wall_seconds(), 0) * 1e6) + 1;
    event_add(timer, &(struct timeval){wait / 1000000, wait % 1000000});
}

static bool can_bind(int type, int port) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
    int probe = socket(AF_INET, type, 0);
    bool bound = bind(probe, (struct sockaddr *)&address, sizeof address) == 0;
    close(probe);
    return bound;
}

/* From below the range that outgoing connections draw on, so they stay free across a restart. */
static Status print_free_ports(long count, Error *error) {
    enum { FIRST = 10000, RANGE = 22000 };
    Random random = random_stream((uint64_t)getpid(), STREAM_WORKLOAD, 0);
    for (int i = 0, start = random_below(&random, RANGE); count > 0 && i < RANGE; i++) {
        int port = FIRST + (start + i) % RANGE;
        if (can_bind(SOCK_STREAM, port) && can_bind(SOCK_DGRAM, port)) {
            printf("%d\n", port);
            count--;
        }
    }
    return count > 0 ? error_failed(error, "too few ports are free") : STATUS_OK;
}

static Status run(int count, char **words, Error *error) {
    if (count == 2 && strcmp(words[0], "ports") == 0)
        return print_free_ports(strtol(words[1], NULL, 10), error);
    bool is_load = count >= 4 && strcmp(words[0], "load") == 0;
    if (!is_load && !(count == 2 && strcmp(words[0], "backends") == 0))
        return error_input(error, "usage: testbed ports COUNT | backends SCENARIO | "
                                  "load SCENARIO SEED LABEL=PORT[,hint]...");
    Scenario *scenario = NULL;
    TRY(scenario_load(&(ScenarioRequest){.name = words[1]}, NULL, &scenario, error));
    struct event_config *config = event_config_new();
    event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER | EVENT_BASE_FLAG_NO_CACHE_TIME);
    struct event_base *base = event_base_new_with_config(config);
    event_config_free(config);
    Status status = is_load ? run_load(base, &scenario->model, strtoull(words[2], NULL, 10),
                                       words + 3, count - 3, error)
                            : run_backends(base, &scenario->model, error);
    event_base_free(base);
    scenario_free(scenario);
    return status;
}

int main(int count, char **words) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    signal(SIGPIPE, SIG_IGN);
    Error error;
    Status status = run(count - 1, words + 1, &error);
    if (status != STATUS_OK)
        fprintf(stderr, "testbed: %s\n", error.message);
    return (int)status;
}
