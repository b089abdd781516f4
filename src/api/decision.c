#include "api/handles.h"

_Static_assert((int)SKEDGE_HOLD == (int)ANSWER_HOLD && (int)SKEDGE_ABORT == (int)ANSWER_FAIL,
               "answers pass through unchanged");

void show_decision(ShownDecision *shown, const Decision *decision, Random *random) {
    const Task *task = decision->task;
    *shown = (ShownDecision){.shown = {.task = {.id = task->id,
                                                .arrival = task->arrival,
                                                .work = task->work,
                                                .cpu_share = task->cpu_share,
                                                .data = task->data,
                                                .deadline = task->deadline,
                                                .hint = task->hint,
                                                .cores = task->cores,
                                                .class_index = task->class_id,
                                                .source = decision->source},
                                       .now = decision->now,
                                       .count = decision->count,
                                       .node_count = decision->model->node_count,
                                       .may_hold = decision->may_hold},
                             .decision = decision,
                             .random = random};
}

static const ShownDecision *behind(const skedge_decision *decision) {
    return (const ShownDecision *)decision;
}

skedge_candidate skedge_decision_candidate(const skedge_decision *decision, int index) {
    const Decision *inner = behind(decision)->decision;
    if (index < 0 || index >= inner->count)
        return (skedge_candidate){0};
    return (skedge_candidate){.allowed = decision_allows(inner, index),
                              .speed = decision_speed(inner, index),
                              .cores = decision_cores(inner, index),
                              .held = decision_held(inner, index)};
}

skedge_forecasts skedge_decision_forecasts(const skedge_decision *decision) {
    const Forecasts *all = decision_forecasts(behind(decision)->decision);
    return (skedge_forecasts){all->wait, all->run, all->transfer, all->finish};
}

double skedge_decision_random(const skedge_decision *decision) {
    return random_uniform(behind(decision)->random);
}
