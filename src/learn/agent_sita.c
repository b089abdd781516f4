/* Size-interval task assignment (Harchol-Balter, Crovella and Murta). */
#include "learn/evolution.h"
#include "learn/knots.h"

static bool start(const Evolution *evolution, int index, float *parameters) {
    (void)evolution;
    static const float SLOPES[] = {0, 0.2f, 0.5f, 1, 2, -0.2f};
    if (index >= 2 * COUNT_OF(SLOPES))
        return false;
    start_bands((SitaParameters *)parameters, index % 2, SLOPES[index / 2]);
    return true;
}

static void scale(const Evolution *evolution, float *scales) {
    scale_bands((SitaParameters *)scales,
                evolution->course.subjects->model->workload.trace ? 1 : 0.3f);
}

static void stretch(const void *stretching, float *step) {
    (void)stretching;
    smooth_step(((SitaParameters *)step)->width);
}

static const Species SPECIES = {&SITA,
                                PARAMETERS_IN(SitaParameters),
                                .has_bands = true,
                                .defaults = RULE_DEFAULTS,
                                .start = start,
                                .scale = scale,
                                .stretch = stretch};

EVOLVED_AGENT(sita, SPECIES, "sita", POLICY_RULE, "each node takes one band of sizes; tuned");
