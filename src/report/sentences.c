#include "report/sentences.h"

#include <math.h>
#include <stdio.h>

#define SAY(...) text_in(arena, __VA_ARGS__)

static const char *counted(double count, const char *noun, Arena *arena) {
    return SAY("%s %s%s", readable_number(count, 0).text, noun, count == 1 ? "" : "s");
}

Readable objective_label(const Objective *objective) {
    Readable label = {"objective"};
    if (objective->metric < 0)
        return label;
    label = metric_label(objective->metric);
    if (METRICS[objective->metric].scope == OVER_TASKS_QUANTILE)
        snprintf(label.text + strlen(label.text), sizeof " response", " response");
    return label;
}

MetricUnit objective_unit(const Objective *objective) {
    return objective->metric < 0 ? SHOW_NUMBER : METRICS[objective->metric].unit;
}

static const char *describe_tasks(const Comparison *comparison, Arena *arena) {
    const Workload *workload = &comparison->scenario->model.workload;
    unsigned long long first = comparison->seed;
    Estimate tasks = comparison->results[0].metric[METRIC_TASKS];
    if (!workload->trace && comparison->seeds == 1)
        return SAY("one run of %s (seed %llu)", counted(tasks.mean, "task", arena), first);
    if (!workload->trace)
        return SAY("%d runs of %s%s (seeds %llu to %llu)", comparison->seeds,
                   tasks.high > tasks.mean ? "about " : "", counted(tasks.mean, "task", arena),
                   first, first + (unsigned)comparison->seeds - 1);
    const char *all = counted((double)workload->trace->count, "task", arena);
    const char *scaled =
        workload->trace_scale == 1
            ? "unscaled"
            : SAY("work scaled by %s", readable(SHOW_NUMBER, workload->trace_scale).text);
    if (comparison->first_record == 0)
        return SAY("the trace's %s, %s", all, scaled);
    return SAY("the last %s of the trace's %s, %s",
               readable_number((double)comparison->record_count, 0).text, all, scaled);
}

static const char *describe_view(const Observe *observe, Arena *arena) {
    const char *sizes =
        observe->work == WORK_EXACT ? "exact sizes"
        : observe->work == WORK_ESTIMATED
            ? "estimated sizes"
            : SAY("noisy sizes (sigma %s)", readable_number(observe->work_error, 2).text);
    bool fresh = observe->refresh == 0 && observe->delay == 0;
    const char *period =
        observe->refresh > 0 ? SAY(" every %s", readable(SHOW_SECONDS, observe->refresh).text) : "";
    const char *delay =
        observe->delay > 0 ? SAY(", %s late", readable(SHOW_SECONDS, observe->delay).text) : "";
    return SAY("%s and %snode reports%s%s%s%s", sizes, fresh ? "fresh " : "", period, delay,
               fresh || observe->own_dispatches ? "" : ", without their own placements since",
               observe->device_scope ? ", but not what other devices choose at the same instant"
                                     : "");
}

const char *describe_scoring(const Comparison *comparison, Arena *arena) {
    const Model *model = &comparison->scenario->model;
    const char *devices =
        model->has_devices ? SAY(" and %s", counted(model->device_count, "device", arena)) : "";
    const char *load = isfinite(comparison->load)
                           ? SAY(", at load %s", readable_number(comparison->load, 2).text)
                           : "";
    return SAY("%s: %s, on %s%s%s. Policies see %s.", comparison->scenario->name,
               describe_tasks(comparison, arena), counted(model->node_count, "node", arena),
               devices, load, describe_view(&model->observe, arena));
}

const Result *challenger(const Comparison *comparison) {
    const Result *found = NULL;
    for (int i = 0; i < comparison->count && comparison->reference >= 0; i++) {
        const Result *result = &comparison->results[i];
        if (i != comparison->reference && result->kind == POLICY_AGENT)
            return result;
        if (i != comparison->reference && !found)
            found = result;
    }
    return found;
}

/* Such as "7.2% below dice, the best rule". */
static const char *describe_change(const Comparison *comparison, const Result *result,
                                   Arena *arena) {
    const char *name = comparison->results[comparison->reference].name;
    const char *role =
        result > &comparison->results[comparison->reference] && comparison->reference == 0 ? ""
        : comparison->by_baseline ? ", the baseline"
                                  : ", the best rule";
    Estimate change = result->change;
    if (change.mean == 0)
        return SAY("the same as %s%s", name, role);
    const char *doubt = isnan(change.low)                   ? ", with no interval to back that"
                        : change.low < 0 && change.high > 0 ? ", which is within the noise"
                                                            : "";
    return SAY("%s %s %s%s%s", readable_change(change.mean).text + 1,
               change.mean < 0 ? "below" : "above", name, role, doubt);
}

static bool wins_on_drops(const Comparison *comparison) {
    const Result *best = &comparison->results[0];
    for (int i = 1; i < comparison->count && !comparison->objective.counts_drops; i++) {
        const Result *other = &comparison->results[i];
        double lead = best->objective.mean - other->objective.mean;
        if ((comparison->objective.higher_is_better ? lead < 0 : lead > 0) &&
            best->metric[METRIC_DROP_RATE].mean < other->metric[METRIC_DROP_RATE].mean)
            return true;
    }
    return false;
}

const char *describe_verdict(const Comparison *comparison, Arena *arena) {
    const Result *best = &comparison->results[0], *other = challenger(comparison);
    Readable label = objective_label(&comparison->objective);
    Readable value = readable(objective_unit(&comparison->objective), best->objective.mean);
    if (!isfinite(best->objective.mean))
        return SAY("The %s could not be measured: no task counts towards it.", label.text);
    if (comparison->count == 1)
        return SAY("Under %s, the %s is %s.", best->name, label.text, value.text);
    if (best[1].objective.mean == best->objective.mean &&
        best[1].metric[METRIC_DROP_RATE].mean == best->metric[METRIC_DROP_RATE].mean)
        return SAY("%s and %s tie for best: their %s is %s.", best->name, best[1].name, label.text,
                   value.text);
    bool has_change = comparison->reference > 0 && isfinite(best->change.mean);
    const char *verdict = SAY("%s is best%s: its %s is %s%s%s.", best->name,
                              wins_on_drops(comparison) ? ", since fewer drops rank first" : "",
                              label.text, value.text, has_change ? ", " : "",
                              has_change ? describe_change(comparison, best, arena) : "");
    bool worth_a_word =
        other && (other->kind == POLICY_AGENT || (comparison->reference == 0 && other == best + 1));
    if (!worth_a_word || other == best || !isfinite(other->change.mean))
        return verdict;
    bool rule_wins = other->kind == POLICY_AGENT && !comparison->by_baseline &&
                     other > &comparison->results[comparison->reference];
    return SAY("%s %s%s is %s.", verdict, rule_wins ? "Learning did not beat the rules: " : "",
               other->name, describe_change(comparison, other, arena));
}
