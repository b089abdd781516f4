/* Drift plus penalty (Neely). */
#include "learn/evolution.h"
#include "policy/tuned_rules.h"

/* The first is least-cost. */
static bool start(const Evolution *evolution, int index, float *parameters) {
    (void)evolution;
    static const float PENALTIES[] = {30, 7, 5, 3, 1.5f, 0, -2}, DRIFTS[] = {0, -4};
    LyapunovParameters *own = (LyapunovParameters *)parameters;
    if (index >= COUNT_OF(PENALTIES) * COUNT_OF(DRIFTS))
        return false;
    own->penalty = PENALTIES[index % COUNT_OF(PENALTIES)];
    own->local_drift = own->link_drift = DRIFTS[index / COUNT_OF(PENALTIES)];
    return true;
}

static const Species SPECIES = {
    &LYAPUNOV, PARAMETERS_IN(LyapunovParameters),
    .defaults = {.effort = 3000000, .generations = 40, .noise = 0.4, .learning_rate = 0.3},
    .start = start};

EVOLVED_AGENT(lyapunov, SPECIES, "lyapunov", POLICY_RULE,
              "least drift of the backlogs plus V times the cost; tuned");
