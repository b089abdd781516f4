/* DICE (Hyytiä and Righter). */
#include "learn/evolution.h"
#include "learn/knots.h"

/* The first is earliest-finish. In the rest, the thresholds rise with the rank. */
static bool start(const Evolution *evolution, int index, float *parameters) {
    (void)evolution;
    static const float FIRST[] = {-3, -1, 0, 1, 2.5f}, RISE[] = {1.5f, 3.5f, 6};
    DiceParameters *dice = (DiceParameters *)parameters;
    if (index-- == 0) {
        dice->scale = -40;
        return true;
    }
    int rest = index / 4;
    if (rest >= COUNT_OF(FIRST) * COUNT_OF(RISE))
        return false;
    dice->last_takes_rest = (float)(index % 2);
    dice->slowest_first = (float)(index / 2 % 2 == 1);
    dice->scale = FIRST[rest % COUNT_OF(FIRST)];
    float rise = RISE[rest / COUNT_OF(FIRST)];
    for (int i = 0; i < KNOTS; i++)
        dice->threshold[i] = rise * (float)i / (KNOTS - 1);
    return true;
}

static void scale(const Evolution *evolution, float *scales) {
    (void)evolution;
    DiceParameters *dice = (DiceParameters *)scales;
    dice->last_takes_rest = dice->slowest_first = 0;
    for (int i = 0; i < KNOTS; i++)
        dice->threshold[i] = 1.5f;
}

static void stretch(const void *stretching, float *step) {
    (void)stretching;
    smooth_step(((DiceParameters *)step)->threshold);
}

static const Species SPECIES = {&DICE,
                                PARAMETERS_IN(DiceParameters),
                                .defaults = RULE_DEFAULTS,
                                .start = start,
                                .scale = scale,
                                .stretch = stretch};

EVOLVED_AGENT(dice, SPECIES, "dice", POLICY_RULE,
              "the shortest queue that stays under its threshold; tuned");
