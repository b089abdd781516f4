#include "learn/explore.h"

#include <math.h>

#include "nn/activation.h"
#include "policy/observation.h"

int explore_epsilon(double epsilon, int greedy, const uint8_t *allowed, int count, Random *random) {
    if (random_uniform(random) >= epsilon)
        return greedy;
    int choices = 0, pick = -1;
    for (int i = 0; i < count; i++)
        choices += allowed[i] != 0;
    for (int skip = random_below(random, choices); skip >= 0;)
        skip -= allowed[++pick] != 0;
    return pick;
}

/* A candidate never picked has a bonus beyond any value. */
static void add_bonus(double weight, const float *values, const int64_t *picks, int count,
                      float *scores) {
    int64_t total = 1;
    for (int i = 0; i < count; i++)
        total += picks[i];
    float bonus = (float)(weight * sqrt(log((double)total))), untried = weight > 0 ? 1e30f : 0;
    for (int i = 0; i < count; i++)
        scores[i] = values[i] + (picks[i] ? bonus / sqrtf((float)picks[i]) : untried);
}

/* `weights` may be `scores`. */
static int sample_softmax(double temperature, const float *scores, const uint8_t *allowed,
                          int count, float *weights, Random *random) {
    int best = best_allowed(scores, allowed, count);
    const float greatest = scores[best], sharpness = (float)(1 / temperature);
    for (int i = 0; i < count; i++)
        weights[i] = fast_exp((scores[i] - greatest) * sharpness);
    double total = 0;
    for (int i = 0; i < count; i++)
        total += allowed[i] ? weights[i] : 0;
    double left = random_uniform(random) * total;
    for (int i = 0; i < count; i++) {
        left -= allowed[i] ? weights[i] : 0;
        if (left < 0)
            return i;
    }
    return best;
}

int explore(const Exploration *exploration, const float *values, const uint8_t *allowed, int count,
            int64_t *picks, float *scratch, Random *random) {
    const ExplorationKind kind = exploration->kind;
    if (kind == EXPLORE_UCB_BOLTZMANN || kind == EXPLORE_UCB) {
        add_bonus(exploration->ucb_weight, values, picks, count, scratch);
        values = scratch;
    }
    int pick =
        kind == EXPLORE_UCB_BOLTZMANN || kind == EXPLORE_BOLTZMANN
            ? sample_softmax(exploration->temperature, values, allowed, count, scratch, random)
            : best_allowed(values, allowed, count);
    if (kind == EXPLORE_EPSILON_GREEDY)
        pick = explore_epsilon(exploration->epsilon, pick, allowed, count, random);
    picks[pick]++;
    return pick;
}
