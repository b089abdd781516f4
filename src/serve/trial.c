#include "serve/trial.h"

#include <math.h>
#include <string.h>

/* The share of each block that is not counted, since its queues are the other arm's doing. */
static const double SETTLING = 0.2;

void trial_begin(Trial *trial, double now, double block, uint64_t seed) {
    memset(trial, 0, sizeof *trial);
    trial->start = now;
    trial->block = block;
    trial->coin = random_stream(seed, STREAM_OBSERVATION, 0);
    trial->pair = -1;
}

Arm trial_admit(Trial *trial, double now, int64_t *slot) {
    double blocks = (now - trial->start) / trial->block;
    int64_t block = (int64_t)blocks, pair = block / 2;
    if (pair > trial->pair) {
        for (int64_t i = pair; i > trial->pair && i > pair - TRIAL_PAIRS; i--)
            memset(trial->blocks[i % TRIAL_PAIRS], 0, sizeof *trial->blocks);
        trial->pair = pair;
        trial->first = (Arm)random_below(&trial->coin, 2);
    }
    Arm arm = (Arm)(trial->first ^ block % 2);
    bool counts = blocks - (double)block >= SETTLING;
    *slot = counts ? 2 * pair + arm : NO_TRIAL_SLOT;
    trial->blocks[pair % TRIAL_PAIRS][arm].pending += counts;
    return arm;
}

void trial_count(Trial *trial, int64_t slot, bool completed, double response) {
    if (slot == NO_TRIAL_SLOT || slot / 2 <= trial->pair - TRIAL_PAIRS)
        return;
    Block *block = &trial->blocks[slot / 2 % TRIAL_PAIRS][slot % 2];
    block->pending--;
    block->completed += completed;
    block->failed += !completed;
    block->total_response += completed ? response : 0;
}

TrialResult trial_result(const Trial *trial, double now) {
    TrialResult result = {.change = {NAN, NAN, NAN}};
    double means[2][TRIAL_PAIRS] = {{0}};
    int64_t over = (int64_t)((now - trial->start) / trial->block) / 2;
    int64_t first = trial->pair < TRIAL_PAIRS ? 0 : trial->pair - TRIAL_PAIRS + 1;
    for (int64_t i = first; i <= trial->pair && i < over; i++) {
        const Block *pair = trial->blocks[i % TRIAL_PAIRS];
        if (pair[0].pending || pair[1].pending)
            continue;
        bool usable = pair[0].completed && pair[1].completed;
        for (int arm = 0; arm < 2; arm++) {
            result.completed[arm] += pair[arm].completed;
            result.failed[arm] += pair[arm].failed;
            if (usable)
                means[arm][result.pairs] = pair[arm].total_response / (double)pair[arm].completed;
        }
        result.pairs += usable;
    }
    Observations arms[2];
    for (int arm = 0; arm < 2; arm++) {
        result.mean_response[arm] = mean_of_numbers(means[arm], result.pairs);
        arms[arm] = (Observations){result.mean_response[arm], means[arm], 1, result.pairs, false};
    }
    if (result.pairs)
        result.change = estimate_change(&arms[ARM_SKEDGE], &arms[ARM_INCUMBENT]);
    return result;
}
