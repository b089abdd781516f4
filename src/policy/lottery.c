#include "policy/lottery.h"

/* Draws that may fall on candidates that are not allowed before all are looked at instead. */
enum { MOST_REDRAWS = 16 };

typedef struct {
    uint32_t keep; /* the chance of this ticket's own node, in 2^-32 */
    int nodes[2];  /* its own, and the other */
} Ticket;

static double capacity_of(const Decision *decision, int candidate) {
    const Model *model = decision->model;
    return candidate < model->node_count ? node_capacity(&model->nodes[candidate])
                                         : model->devices[decision->source].speed;
}

Status lottery_begin(PolicyRun *run, const Model *model, Error *error) {
    int count = model->node_count, poor = 0, rich = count;
    Ticket *tickets = run->state = ARENA_NEW(&run->arena, Ticket, count);
    int *order = ARENA_NEW(&run->arena, int, count);
    double *keep = ARENA_NEW(&run->arena, double, count);
    if (run->arena.failed)
        return error_memory(error);
    for (int i = 0; i < count; i++) {
        tickets[i] = (Ticket){0, {i, i}};
        keep[i] = node_capacity(&model->nodes[i]) * count / model->capacity;
        order[keep[i] < 1 ? poor++ : --rich] = i;
    }
    /* A donor that falls short joins the poor, which end just where the rich begin. */
    for (int i = 0; i < rich && rich < count; i++) {
        int donor = order[rich];
        tickets[order[i]] =
            (Ticket){(uint32_t)(greater(keep[order[i]], 0) * UINT32_MAX), {order[i], donor}};
        keep[donor] -= 1 - keep[order[i]];
        rich += keep[donor] < 1;
    }
    return STATUS_OK;
}

ALWAYS_INLINE int draw_any(PolicyRun *run, const Decision *decision) {
    int nodes = decision->model->node_count;
    if (decision->count > nodes) {
        double own = capacity_of(decision, nodes);
        if (random_uniform(&run->random) * (own + decision->model->capacity) < own)
            return nodes;
    }
    uint64_t bits = random_bits(&run->random);
    int node = (int)((bits >> 32) * (uint64_t)nodes >> 32);
    const Ticket *ticket = (const Ticket *)run->state + node;
    return ticket->nodes[(uint32_t)bits >= ticket->keep];
}

NEVER_INLINE int draw_allowed(PolicyRun *run, const Decision *decision) {
    for (int i = 0; i < MOST_REDRAWS; i++) {
        int candidate = draw_any(run, decision);
        if (decision_allows(decision, candidate))
            return candidate;
    }
    int chosen = 0;
    double total = 0;
    for (int i = 0; i < decision->count; i++) {
        double capacity = decision_allows(decision, i) ? capacity_of(decision, i) : 0;
        total += capacity;
        if (random_uniform(&run->random) * total < capacity)
            chosen = i;
    }
    return chosen;
}

int lottery_draw(PolicyRun *run, const Decision *decision) {
    return decision->all_allowed ? draw_any(run, decision) : draw_allowed(run, decision);
}
