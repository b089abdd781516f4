/* Outages and slowdowns. Spells may overlap: a station runs at the least factor in force. */
#include "sim/state.h"

/* Held tasks that no placement has relieved after this many random changes per spell are taken to
 * be waiting for something that will never be up. */
enum { PATIENCE = 10000 };

/* One outage on one node, or on the links between two nodes. */
typedef struct {
    AgendaItem next_change;
    const Outage *outage;
    Random random;
    double changes_at; /* before it is rounded to a slot, so that the spells keep their means */
    bool in_force;
    struct Effect *effects;
} Spell;

typedef struct Effect {
    Spell *spell;
    int station;
    struct Effect *of_spell, *of_station;
} Effect;

struct Faults {
    Agenda changes;
    Effect **effects_on; /* [stations up to the last link] */
    int64_t spell_count, scheduled_left, fruitless;
};

static bool plan_change(Sim *sim, Spell *spell, double time) {
    if (isinf(time))
        return true;
    spell->changes_at = time;
    sim->faults->scheduled_left += !(spell->outage->mean_up > 0);
    return agenda_add(&sim->faults->changes, &spell->next_change, clock_round_up(sim->model, time));
}

static double random_length(Spell *spell) {
    double mean = spell->in_force ? spell->outage->mean_down : spell->outage->mean_up;
    return mean * random_exponential(&spell->random);
}

static Spell *add_spell(Sim *sim, const Outage *outage) {
    Spell *spell = ARENA_NEW(&sim->arena, Spell, 1);
    if (!spell)
        return NULL;
    spell->outage = outage;
    spell->random = random_stream(sim->options.episode.seed, STREAM_FAULTS,
                                  (uint64_t)sim->faults->spell_count++);
    return plan_change(sim, spell, outage->mean_up > 0 ? random_length(spell) : outage->start)
               ? spell
               : NULL;
}

static bool add_effect(Sim *sim, Spell *spell, int station) {
    Effect *effect = spell ? ARENA_NEW(&sim->arena, Effect, 1) : NULL;
    if (!effect)
        return false;
    *effect = (Effect){spell, station, spell->effects, sim->faults->effects_on[station]};
    spell->effects = sim->faults->effects_on[station] = effect;
    return true;
}

static bool add_link_spells(Sim *sim, const Outage *outage) {
    const Network *network = &sim->model->network;
    PairMap spell_between = {0};
    bool ok = true;
    for (int i = 0; ok && i < network->link_count; i++) {
        const Link *link = &network->links[i];
        if (!outage_hits_link(outage, link))
            continue;
        int low = link->from < link->to ? link->from : link->to, high = link->from + link->to - low;
        Spell *spell = pair_map_get(&spell_between, low, high);
        if (!spell)
            ok = (spell = add_spell(sim, outage)) && pair_map_add(&spell_between, low, high, spell);
        ok = ok && add_effect(sim, spell, sim->model->stations.links + i);
    }
    pair_map_free(&spell_between);
    return ok;
}

bool faults_create(Sim *sim) {
    const Outages *outages = &sim->model->outages;
    if (!outages->count)
        return true;
    if (!(sim->faults = ARENA_NEW(&sim->arena, Faults, 1)) ||
        !(sim->faults->effects_on = ARENA_NEW(&sim->arena, Effect *, sim->model->stations.bands)))
        return false;
    for (const Outage *outage = outages->outages; outage < outages->outages + outages->count;
         outage++) {
        if (outage->on_links && !add_link_spells(sim, outage))
            return false;
        for (int i = 0; !outage->on_links && i < outage->node_count; i++)
            if (!add_effect(sim, add_spell(sim, outage), outage->first_node + i))
                return false;
    }
    return true;
}

void faults_free(Faults *faults) {
    if (faults)
        agenda_free(&faults->changes);
}

static bool only_held_tasks_remain(const Sim *sim) {
    return !sim->placed && isinf(feed_next_time(&sim->feed));
}

double faults_next_time(const Sim *sim) {
    const Faults *faults = sim->faults;
    bool hopeless =
        faults->fruitless > PATIENCE * faults->spell_count && only_held_tasks_remain(sim);
    return hopeless ? INFINITY : agenda_least_key(&faults->changes);
}

void faults_fire(Sim *sim) {
    Faults *faults = sim->faults;
    Spell *spell = (Spell *)agenda_take(&faults->changes);
    const Outage *outage = spell->outage;
    faults->scheduled_left -= !(outage->mean_up > 0);
    faults->fruitless =
        only_held_tasks_remain(sim) && !faults->scheduled_left ? faults->fruitless + 1 : 0;
    spell->in_force = !spell->in_force;
    double next = outage->mean_up > 0 ? spell->changes_at + random_length(spell)
                  : spell->in_force   ? outage->start + outage->duration
                                      : INFINITY;
    if (!plan_change(sim, spell, next))
        sim_out_of_memory(sim);
    for (const Effect *effect = spell->effects; effect; effect = effect->of_spell) {
        double factor = 1;
        for (const Effect *other = faults->effects_on[effect->station]; other;
             other = other->of_station)
            if (other->spell->in_force)
                factor = lesser(factor, other->spell->outage->factor);
        station_set_factor(sim, effect->station, factor);
    }
    sim->should_reoffer = true;
}
