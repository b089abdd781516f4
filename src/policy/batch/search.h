/* Ways to find a good plan. The searches start from min-min's, and all may try as many others. */
#pragma once

#include "policy/batch/window.h"

typedef struct {
    Window *window;
    Random *random;
    Plan best; /* of this round */
    int tries; /* plans left to try */
} Search;

/* Spends the search's tries, starting from its best plan. */
typedef void Improve(Search *search);

/* Min-min's plan, or a better one if `improve`, which may be NULL, finds one. */
Plan find_plan(Window *window, Improve *improve, Random *random);

/* Costs the plan, and keeps it if it is the best. */
void search_try(Search *search, Plan *plan);

/* The best plan with a few tasks sent anywhere. */
Plan search_scatter(Search *search);

/* Moves a task, or has two trade places. */
void search_mutate(Search *search, Plan *plan);

void search_pso(Search *search);
void search_ga(Search *search);
void search_aco(Search *search);
