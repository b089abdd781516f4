/* First policy iteration on sita (Hyytiä). */
#include "learn/evolution.h"
#include "learn/knots.h"

/* The first is earliest-finish. */
static bool start(const Evolution *evolution, int index, float *parameters) {
    (void)evolution;
    static const float WEIGHTS[] = {-40, -9, -7, -5.5f, -4, -2.5f, -1, 0.5f};
    FpiParameters *fpi = (FpiParameters *)parameters;
    if (index-- == 0) {
        fpi->weight = fpi->sharers_weight = WEIGHTS[0];
        return true;
    }
    if (index >= 4 * COUNT_OF(WEIGHTS) - 3)
        return false;
    start_bands(&fpi->sita, index % 2, index / 2 % 2 ? 0.5f : 0);
    fpi->weight = WEIGHTS[(index + 3) / 4];
    return true;
}

static void scale(const Evolution *evolution, float *scales) {
    (void)evolution;
    FpiParameters *fpi = (FpiParameters *)scales;
    scale_bands(&fpi->sita, 0.5f);
    fpi->weight = fpi->local_weight = 2;
    for (int i = 0; i < KNOTS; i++)
        fpi->node_weight[i] = 2;
}

static void stretch(const void *stretching, float *step) {
    (void)stretching;
    smooth_step(((FpiParameters *)step)->sita.width);
    smooth_step(((FpiParameters *)step)->node_weight);
}

static const Species SPECIES = {&FPI,
                                PARAMETERS_IN(FpiParameters),
                                .has_bands = true,
                                .defaults = RULE_DEFAULTS,
                                .start = start,
                                .scale = scale,
                                .stretch = stretch};

EVOLVED_AGENT(fpi, SPECIES, "fpi", POLICY_RULE,
              "least finish plus the delay to later tasks; tuned");
