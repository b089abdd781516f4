/* Ant colony optimisation, as a max-min ant system. An ant places the tasks in turn, drawn by the
 * pheromone on each option and by how soon the task would finish there. */
#include "policy/batch/search.h"

enum { ANTS = 8 };

static const double EVAPORATION = 0.3;

/* An ant weighs the options of about this many tasks; for the rest it takes the strongest trail. */
static const double TASKS_WEIGHED = 6;

/* The least pheromone on an option, the most being 1. */
static const double FAINTEST = 0.25;

typedef struct {
    double trail[ALL_OPTIONS]; /* laid out as the window's options */
    uint8_t strongest[WIDE_WINDOW];
} Colony;

static double *trail_of(Colony *colony, const Window *window, int member) {
    return colony->trail + (window->members[member].options - window->options);
}

static int weigh(Search *search, const double *trail, int member) {
    int count = search->window->members[member].option_count;
    double cost[MOST_OPTIONS], reach[MOST_OPTIONS], least = INFINITY, total = 0;
    for (int k = 0; k < count; k++)
        least = lesser(least, cost[k] = plan_peek(search->window, member, k));
    for (int k = 0; k < count; k++) {
        double appeal = cost[k] > least ? least / cost[k] : 1;
        reach[k] = total += trail[k] * appeal;
    }
    double draw = random_uniform(search->random) * total;
    for (int k = 0; k < count; k++)
        if (draw < reach[k])
            return k;
    return 0;
}

static void walk(Search *search, Colony *colony, Plan *plan) {
    Window *window = search->window;
    double share = TASKS_WEIGHED / window->count;
    plan_begin(window);
    for (int i = 0; i < window->count; i++) {
        int choice = random_uniform(search->random) < share
                         ? weigh(search, trail_of(colony, window, i), i)
                         : colony->strongest[i];
        plan->choice[i] = (uint8_t)choice;
        plan_add(window, i, choice);
    }
    search_try(search, plan);
}

/* Only the best plan lays pheromone. */
static void lay(Colony *colony, const Window *window, const Plan *plan) {
    for (int i = 0; i < window->count; i++) {
        double *trail = trail_of(colony, window, i);
        for (int k = 0; k < window->members[i].option_count; k++)
            trail[k] = greater(FAINTEST, (1 - EVAPORATION) * trail[k]);
        trail[plan->choice[i]] = lesser(1, trail[plan->choice[i]] + EVAPORATION);
        if (trail[plan->choice[i]] >= trail[colony->strongest[i]])
            colony->strongest[i] = plan->choice[i];
    }
}

void search_aco(Search *search) {
    Colony colony = {0};
    for (int i = 0; i < search->window->option_count; i++)
        colony.trail[i] = 1;
    for (int ant = 0; search->tries > 0; ant++) {
        if (ant % ANTS == 0)
            lay(&colony, search->window, &search->best);
        Plan plan;
        walk(search, &colony, &plan);
    }
}
