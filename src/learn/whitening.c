#include "learn/whitening.h"

#include <math.h>
#include <string.h>

typedef struct {
    Policy policy; /* first, so that a run leads here */
    Random random;
    double samples, sums[INPUT_COUNT][INPUT_COUNT];
} Moments;

static void add_sample(Moments *moments, const Slate *slate, int at) {
    float x[INPUT_COUNT];
    for (int i = 0; i < INPUT_COUNT; i++)
        x[i] = !uses_input(slate->used, i) ? 0
               : i < CANDIDATE_INPUTS      ? slate->inputs[i][at]
                                           : slate->shared[i];
    for (int i = 0; i < INPUT_COUNT; i++)
        for (int j = 0; j <= i; j++)
            moments->sums[i][j] += x[i] * x[j];
    moments->samples++;
}

/* Samples the candidate chosen, and one other. */
static int choose_and_sample(PolicyRun *run, const Decision *decision) {
    Moments *moments = (Moments *)run->policy;
    const Slate *slate = run->state;
    int answer = RANKER.choose(run, decision);
    if (answer == ANSWER_HOLD_REST)
        return answer;
    for (int i = 0; i < slate->count; i++)
        if (slate->candidate[i] == answer)
            add_sample(moments, slate, i);
    add_sample(moments, slate, random_below(&moments->random, slate->count));
    return answer;
}

/* In place, on the lower triangle. */
static void cholesky(double matrix[INPUT_COUNT][INPUT_COUNT]) {
    for (int i = 0; i < INPUT_COUNT; i++)
        for (int j = 0; j <= i; j++) {
            double rest = matrix[i][j];
            for (int k = 0; k < j; k++)
                rest -= matrix[i][k] * matrix[j][k];
            matrix[i][j] = i == j ? sqrt(rest) : rest / matrix[j][j];
        }
}

Status whitening_fit(Whitening *whitening, RankerSet set, const RankerSet *sets,
                     const Course *course, const Policy *ranker, const Control *control,
                     Error *error) {
    /* The ridge keeps an input that hardly varies from drifting to a huge weight. Runs without
     * devices differ so much by chance that no step should be made longer at all. */
    const double ridge = ranker_family(set) == SET_DEVICES ? 0.05 : 1;
    double factor[INPUT_COUNT][INPUT_COUNT] = {0};
    int count = 0;
    for (int subject = 0; subject < course->count; subject++) {
        if (sets[subject] != set)
            continue;
        count++;
        Moments moments = {*ranker, .random = random_stream(course->seed, STREAM_LEARNER, 0)};
        moments.policy.choose = choose_and_sample;
        Trial trial = course_trial(course, subject);
        Metrics metrics;
        TRY(trial_run(&trial, &moments.policy, control, &metrics, error));
        for (int i = 0; i < INPUT_COUNT; i++)
            for (int j = 0; j <= i; j++)
                factor[i][j] += moments.sums[i][j] / greater(moments.samples, 1);
    }
    for (int i = 0; i < INPUT_COUNT; i++)
        for (int j = 0; j <= i; j++)
            factor[i][j] = factor[i][j] / greater(count, 1) + (i == j) * ridge;
    cholesky(factor);
    *whitening = (Whitening){0};
    for (int i = 0; i < INPUT_COUNT; i++)
        for (int j = 0; j <= i; j++) {
            double rest = i == j;
            for (int k = j; k < i; k++)
                rest -= factor[i][k] * whitening->rows[k][j];
            whitening->rows[i][j] = (float)(rest / factor[i][i]);
        }
    return STATUS_OK;
}

void whitening_apply(const Whitening *whitening, RankerWeights *step) {
    for (int j = 0; j < INPUT_COUNT; j++) {
        float sum[RANKER_UNITS] = {0};
        for (int i = j; i < INPUT_COUNT; i++)
            for (int unit = 0; unit < RANKER_UNITS; unit++)
                sum[unit] += whitening->rows[i][j] * step->input[i][unit];
        memcpy(step->input[j], sum, sizeof sum);
    }
}
