/* A steady-state genetic algorithm. A plan is a chromosome, with a gene for each task. */
#include "policy/batch/search.h"

enum { POPULATION = 24 };

static const Plan *tournament(Search *search, const Plan *population) {
    const Plan *one = &population[random_below(search->random, POPULATION)];
    const Plan *other = &population[random_below(search->random, POPULATION)];
    return other->cost < one->cost ? other : one;
}

static Plan breed(Search *search, const Plan *population) {
    Plan child = *tournament(search, population);
    const Plan *mate = tournament(search, population);
    uint64_t bits = 0;
    for (int i = 0; i < search->window->count; i++) {
        bits = i % 64 ? bits >> 1 : random_bits(search->random);
        child.choice[i] = bits & 1 ? mate->choice[i] : child.choice[i];
    }
    do
        search_mutate(search, &child);
    while (random_below(search->random, 3) == 0);
    return child;
}

/* A child takes the place of the worst plan. Copies are turned away, or the best would soon fill
 * the population. */
static void admit(Plan *population, const Plan *child) {
    Plan *worst = population;
    for (Plan *plan = population; plan < population + POPULATION; plan++) {
        if (plan->cost == child->cost)
            return;
        worst = plan->cost > worst->cost ? plan : worst;
    }
    if (child->cost < worst->cost)
        *worst = *child;
}

void search_ga(Search *search) {
    Plan population[POPULATION];
    population[0] = search->best;
    for (int i = 1; i < POPULATION; i++) {
        population[i] = search_scatter(search);
        search_try(search, &population[i]);
    }
    while (search->tries > 0) {
        Plan child = breed(search, population);
        search_try(search, &child);
        admit(population, &child);
    }
}
