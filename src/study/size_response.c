#include "study/size_response.h"

#include <math.h>

void size_response_add(SizeResponse *sizes, const Outcome *outcome) {
    if (isnan(outcome->response))
        return;
    int index = histogram_bucket(outcome->task.work);
    sizes->bucket[index].tasks++;
    sizes->bucket[index].work += outcome->task.work;
    sizes->bucket[index].response += outcome->response;
}

void size_response_deciles(const SizeResponse *sizes, Deciles *deciles) {
    double total = 0;
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++)
        total += sizes->bucket[i].tasks;
    for (int d = 0; d < DECILES; d++)
        deciles->work[d] = deciles->response[d] = total > 0 ? 0 : NAN;
    double tenth = total / DECILES, below = 0;
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
        double tasks = sizes->bucket[i].tasks;
        for (int d = 0; tasks > 0 && d < DECILES; d++) {
            double inside = lesser(below + tasks, (d + 1) * tenth) - greater(below, d * tenth);
            if (inside <= 0)
                continue;
            deciles->work[d] += inside / tenth * sizes->bucket[i].work / tasks;
            deciles->response[d] += inside / tenth * sizes->bucket[i].response / tasks;
        }
        below += tasks;
    }
}
