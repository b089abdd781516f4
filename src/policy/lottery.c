#include "policy/lottery.h"

/* Draws that may fall on candidates that are not allowed before all are looked at instead. */
enum { MOST_REDRAWS = 16 };

typedef struct {
    double keep; /* the chance of this ticket's own node */
    int other;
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
    if (run->arena.failed)
        return error_memory(error);
    for (int i = 0; i < count; i++) {
        tickets[i] = (Ticket){node_capacity(&model->nodes[i]) * count / model->capacity, i};
        order[tickets[i].keep < 1 ? poor++ : --rich] = i;
    }
    /* A donor that falls short joins the poor, which end just where the rich begin. */
    for (int i = 0; i < rich && rich < count; i++) {
        Ticket *donor = &tickets[order[rich]];
        tickets[order[i]].other = order[rich];
        donor->keep -= 1 - tickets[order[i]].keep;
        rich += donor->keep < 1;
    }
    return STATUS_OK;
}

static int draw_any(PolicyRun *run, const Decision *decision) {
    int nodes = decision->model->node_count;
    if (decision->count > nodes) {
        double own = capacity_of(decision, nodes);
        if (random_uniform(&run->random) * (own + decision->model->capacity) < own)
            return nodes;
    }
    double draw = random_uniform(&run->random) * nodes;
    int node = (int)draw;
    const Ticket *ticket = (const Ticket *)run->state + node;
    return node + (draw - node >= ticket->keep) * (ticket->other - node);
}

int lottery_draw(PolicyRun *run, const Decision *decision) {
    for (int i = 0; i < MOST_REDRAWS; i++) {
        int candidate = draw_any(run, decision);
        if (decision->all_allowed || decision_allows(decision, candidate))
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
