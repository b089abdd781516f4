/* The least that `run poisson --policy random-by-speed` must do for a task: draw its arrival, size
 * and node, and add up its response. */
#include <stdio.h>
#include <time.h>

#include "base/random.h"

int main(void) {
    enum { TASKS = 20000000, TICKETS = 40 };
    double speed[10], free_at[10] = {0}, now = 0, responses = 0;
    int node_of[TICKETS];
    for (int node = 0, ticket = 0; node < 10; node++) {
        speed[node] = 200 + 100 * (node % 5);
        for (int i = 0; i < 2 + node % 5; i++)
            node_of[ticket++] = node;
    }
    Random random = random_stream(1, STREAM_WORKLOAD, 0);
    clock_t start = clock();
    for (int i = 0; i < TASKS; i++) {
        now += random_exponential(&random) * 150 / 3200;
        int node = node_of[random_below(&random, TICKETS)];
        free_at[node] =
            greater(free_at[node], now) + 150 * random_exponential(&random) / speed[node];
        responses += free_at[node] - now;
    }
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("%.1f ns per task (mean response %.3f s)\n", 1e9 * seconds / TASKS, responses / TASKS);
    return 0;
}
