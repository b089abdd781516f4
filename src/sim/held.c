/* Tasks that wait at their source. Those that no candidate would take are kept apart, and looked at
 * only when something has opened: otherwise every end on another node would go through them all. */
#include "sim/state.h"

static Agenda *agenda_of(Sim *sim, Place place) {
    return place == PLACE_BLOCKED ? &sim->blocked : &sim->held;
}

/* A policy that holds no task orders only those of one instant. To sort the ones that wait for room
 * would give it a central queue, which it does not have in front of live traffic. */
static bool goes_by_size(const Sim *sim, Place place) {
    return sim->options.order == OFFER_SHORTEST_FIRST &&
           !(place == PLACE_BLOCKED && sim->options.ends_early);
}

void held_add(Sim *sim, Job *job, Place place) {
    bool by_size = goes_by_size(sim, place);
    const Task *task = &job->outcome.task;
    double key = by_size ? job->believed_work / task->cpu_share : (double)task->id;
    if (!sim->is_reoffering) {
        job_put(sim, job, place, agenda_of(sim, place), key);
        return;
    }
    job->place = place;
    job->item.key = key;
    list_prepend(&sim->passed, &job->item.link);
}

void held_remove(Sim *sim, Job *job) {
    agenda_remove(agenda_of(sim, job->place), &job->item);
}

void held_note_opening(Sim *sim, int station) {
    Openings *openings = &sim->openings;
    if (!agenda_first(&sim->blocked))
        return;
    for (int i = 0; i < openings->count; i++)
        if (openings->nodes[i] == station)
            return;
    if (station < sim->model->node_count && openings->count < MOST_OPENINGS)
        openings->nodes[openings->count++] = station;
    else
        openings->elsewhere = true;
}

static bool may_be_unblocked(Sim *sim) {
    Openings *openings = &sim->openings;
    while (openings->count && !view_node_is_open(sim->view, openings->nodes[openings->count - 1]))
        openings->count--;
    bool moves = sim->model->mobility.kind != MOBILITY_NONE;
    return openings->count || ((openings->elsewhere || moves) && view_has_open_node(sim->view));
}

Job *held_take_next(Sim *sim) {
    AgendaItem *held = agenda_first(&sim->held), *blocked = agenda_first(&sim->blocked);
    if (!blocked || !may_be_unblocked(sim)) {
        blocked = NULL;
        sim->openings.count = 0;
        sim->openings.elsewhere = false;
    }
    bool keys_compare = goes_by_size(sim, PLACE_BLOCKED) == goes_by_size(sim, PLACE_HELD);
    Job *job =
        (Job *)(blocked && (!held || (keys_compare && blocked->key < held->key)) ? blocked : held);
    if (job) {
        held_remove(sim, job);
        job->place = PLACE_NONE;
    }
    return job;
}

void held_end_round(Sim *sim) {
    for (Job *job; (job = (Job *)sim->passed.first);) {
        list_remove(&sim->passed, &job->item.link);
        if (!agenda_put_back(agenda_of(sim, job->place), &job->item))
            sim_out_of_memory(sim);
    }
    sim->is_reoffering = false;
}
