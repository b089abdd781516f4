#include "policy/prices.h"

#include <math.h>

Prices prices_of(const Objective *objective, double tasks, double mean_run_time,
                 const Metrics *greedy) {
    const double *weight = objective->weight;
    Prices prices = {
        .slowdown = weight[METRIC_MEAN_SLOWDOWN],
        .work_rate = weight[METRIC_WORK_RATE],
        .drop =
            weight[METRIC_DROP_RATE] + (weight[METRIC_DROPPED] + weight[METRIC_COMPLETED]) * tasks,
        .lost_second = weight[METRIC_PENALIZED_RESPONSE],
        .joule = weight[METRIC_ENERGY] * tasks,
        .device_joule = weight[METRIC_DEVICE_ENERGY],
        .money = weight[METRIC_COST] * tasks,
    };
    for (int i = 0; i < METRIC_COUNT; i++) {
        if (METRICS[i].unit == SHOW_SECONDS)
            prices.second += weight[i];
        if (METRICS[i].scope == OVER_TASKS_QUANTILE && weight[i] > 0 && greedy->value[i] > 0)
            prices.tail = greedy->value[i] / mean_run_time;
    }
    /* An objective that leaves time out would let a queue grow for ever. */
    const double share_for_time = 0.02;
    double typical = fabs(objective_loss(objective, greedy)) / greedy->value[METRIC_MEAN_RESPONSE];
    if (!(prices.second > 0))
        prices.second = isnormal(typical) ? share_for_time * typical : 1;
    return prices;
}

double priced_expense(const Prices *prices, const Decision *decision, int candidate) {
    if (!prices_count_expenses(prices, decision->model))
        return 0;
    Expense expense = decision_expense(decision, candidate);
    return (prices->joule * expense.energy + prices->device_joule * expense.device_energy +
            prices->money * expense.cost) /
           prices->second;
}

double priced_loss(const Prices *prices, const Decision *decision, int candidate, double finish) {
    const Task *task = decision->task;
    double response = decision->now - task->arrival + finish, loss = 0;
    if (response > task->deadline)
        loss = prices->drop + prices->lost_second * task->deadline;
    else if (prices->work_rate > 0 && response > 0)
        loss = -prices->work_rate * task->work / response;
    if (prices->slowdown > 0 && task->work > 0)
        loss += prices->slowdown * response * decision->model->mean_speed * task->cpu_share /
                task->work;
    return response + loss / prices->second + priced_expense(prices, decision, candidate);
}
