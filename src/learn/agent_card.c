/* Multi-band CARD (Xie, Grosof and Scully), with the nodes in a fixed order or by wait. */
#include "learn/evolution.h"
#include "learn/knots.h"

static bool start(const Evolution *evolution, int index, float *parameters) {
    (void)evolution;
    static const NodeOrder ORDERS[] = {ORDER_LEAST_WAIT_FIRST, ORDER_SLOWEST_FIRST,
                                       ORDER_FASTEST_FIRST};
    static const float SLOPES[] = {0, 0.7f, -1, -2.5f}, SCALES[] = {0.5f, -1, 2.5f};
    CardParameters *card = (CardParameters *)parameters;
    int rest = index / COUNT_OF(ORDERS);
    if (rest >= COUNT_OF(SLOPES) * COUNT_OF(SCALES))
        return false;
    start_bands(&card->sita, ORDERS[index % COUNT_OF(ORDERS)], SLOPES[rest % COUNT_OF(SLOPES)]);
    card->scale = SCALES[rest / COUNT_OF(SLOPES)];
    return true;
}

static void scale(const Evolution *evolution, float *scales) {
    (void)evolution;
    CardParameters *card = (CardParameters *)scales;
    scale_bands(&card->sita, 1.5f);
    for (int i = 0; i < KNOTS; i++)
        card->threshold[i] = 2;
}

static void stretch(const void *stretching, float *step) {
    (void)stretching;
    smooth_step(((CardParameters *)step)->sita.width);
    smooth_step(((CardParameters *)step)->threshold);
}

static const Species SPECIES = {&CARD,
                                PARAMETERS_IN(CardParameters),
                                .has_bands = true,
                                .defaults = RULE_DEFAULTS,
                                .start = start,
                                .scale = scale,
                                .stretch = stretch};

EVOLVED_AGENT(card, SPECIES, "card", POLICY_RULE,
              "bands of sizes that spill over at a threshold; tuned");
