/* Min-min, and what the searches share. */
#include "policy/batch/search.h"

enum { TASKS_SCATTERED = 4, ROUND_PER_TASK = 60 };

/* A search tries the fewest plans that these allow. The last bounds plans times tasks. */
static const double TRIES_PER_PLAN = 6, MOST_TRIES = 3000, MOST_PLACEMENTS = 24000;

static int cheapest_choice(Window *window, int member, double *least) {
    const Member *of = &window->members[member];
    int best = 0;
    *least = plan_peek(window, member, 0);
    for (int k = 1;
         k < of->option_count && lesser(of->options[k].finish, 2 * of->deadline) < *least; k++) {
        double cost = plan_peek(window, member, k);
        best = cost < *least ? k : best;
        *least = lesser(cost, *least);
    }
    return best;
}

/* Places, again and again, the task that could finish soonest (Ibarra and Kim, 1977). A placement
 * only delays the others, so a task's old figure is a bound, and most need no new one. */
static void min_min(Window *window, Plan *plan) {
    double bound[WIDE_WINDOW];
    int left[WIDE_WINDOW], left_count = window->count;
    for (int i = 0; i < left_count; i++) {
        left[i] = i;
        bound[i] = window->members[i].options[0].finish;
    }
    plan_begin(window);
    while (left_count > 0) {
        int chosen = 0, choice = 0;
        double least = INFINITY;
        for (int i = 0; i < left_count; i++) {
            if (bound[left[i]] >= least)
                continue;
            int own = cheapest_choice(window, left[i], &bound[left[i]]);
            if (bound[left[i]] < least) {
                least = bound[left[i]];
                chosen = i;
                choice = own;
            }
        }
        plan->choice[left[chosen]] = (uint8_t)choice;
        plan_add(window, left[chosen], choice);
        left_count--;
        for (int i = chosen; i < left_count; i++)
            left[i] = left[i + 1];
    }
}

void search_try(Search *search, Plan *plan) {
    search->tries--;
    plan_evaluate(search->window, plan);
    if (plan->cost < search->best.cost)
        search->best = *plan;
}

static void move(Search *search, Plan *plan, int member) {
    int options = search->window->members[member].option_count;
    plan->choice[member] = (uint8_t)random_below(search->random, options);
}

Plan search_scatter(Search *search) {
    Plan plan = search->best;
    for (int i = 0; i < TASKS_SCATTERED; i++)
        move(search, &plan, random_below(search->random, search->window->count));
    return plan;
}

static void send_to(const Window *window, Plan *plan, int member, int candidate) {
    const Member *of = &window->members[member];
    for (int k = 0; k < of->option_count; k++)
        if (of->options[k].candidate == candidate)
            plan->choice[member] = (uint8_t)k;
}

void search_mutate(Search *search, Plan *plan) {
    const Window *window = search->window;
    int one = random_below(search->random, window->count);
    int other = random_below(search->random, 2 * window->count);
    if (other >= window->count || other == one) {
        move(search, plan, one);
        return;
    }
    int ones = window->members[one].options[plan->choice[one]].candidate;
    send_to(window, plan, one, window->members[other].options[plan->choice[other]].candidate);
    send_to(window, plan, other, ones);
}

/* None if no task delays another, since there is then nothing to gain. */
static int tries_allowed(const Window *window, const Plan *greedy) {
    double plans = 1, alone = 0;
    for (int i = 0; i < window->count; i++) {
        plans *= window->members[i].option_count;
        alone += window->members[i].options[0].finish;
    }
    if (greedy->cost <= alone)
        return 0;
    return (int)lesser(lesser(TRIES_PER_PLAN * plans, MOST_TRIES), MOST_PLACEMENTS / window->count);
}

/* A search soon settles on a plan that no small change improves, so tries that are left go to
 * fresh rounds from random plans. */
Plan find_plan(Window *window, Improve *improve, Random *random) {
    Plan best = {0};
    min_min(window, &best);
    if (!improve)
        return best;
    plan_evaluate(window, &best);
    Search search = {window, random, best, .tries = 0};
    int round = ROUND_PER_TASK * window->count;
    for (int left = tries_allowed(window, &best); left > 0; left -= round) {
        search.tries = left < round ? left : round;
        improve(&search);
        if (search.best.cost < best.cost)
            best = search.best;
        for (int i = 0; i < window->count; i++)
            move(&search, &search.best, i);
        plan_evaluate(window, &search.best);
    }
    return best;
}
