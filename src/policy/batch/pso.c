/* Particle swarm optimisation, in a discrete form. A particle is a plan, and its velocity is a set
 * of changes: some at random, some towards the best plan that it has seen, and some towards the
 * best that its neighbours on a ring have. */
#include "policy/batch/search.h"

enum { PARTICLES = 16 };

/* The chance, in sixteenths, that a task follows each pull. Otherwise it stays where it is. */
enum { OWN_PULL = 8, SOCIAL_PULL = 6 };

typedef struct {
    Plan position, best;
} Particle;

static const Plan *best_nearby(const Particle *swarm, int index) {
    const Plan *best = &swarm[index].best;
    for (int step = -1; step <= 1; step += 2) {
        const Plan *other = &swarm[(index + PARTICLES + step) % PARTICLES].best;
        best = other->cost < best->cost ? other : best;
    }
    return best;
}

static void fly(Search *search, Particle *particle, const Plan *leader) {
    uint8_t *choice = particle->position.choice;
    uint64_t bits = 0;
    for (int i = 0; i < search->window->count; i++) {
        bits = i % 16 ? bits >> 4 : random_bits(search->random);
        int draw = (int)(bits % 16);
        choice[i] = draw < OWN_PULL + SOCIAL_PULL ? leader->choice[i] : choice[i];
        choice[i] = draw < OWN_PULL ? particle->best.choice[i] : choice[i];
    }
    do
        search_mutate(search, &particle->position);
    while (random_below(search->random, 3) == 0);
}

void search_pso(Search *search) {
    Particle swarm[PARTICLES];
    swarm[0] = (Particle){search->best, search->best};
    for (int i = 1; i < PARTICLES; i++) {
        swarm[i].position = search_scatter(search);
        search_try(search, &swarm[i].position);
        swarm[i].best = swarm[i].position;
    }
    for (int i = 0; search->tries > 0; i = (i + 1) % PARTICLES) {
        Particle *particle = &swarm[i];
        fly(search, particle, best_nearby(swarm, i));
        search_try(search, &particle->position);
        if (particle->position.cost < particle->best.cost)
            particle->best = particle->position;
    }
}
