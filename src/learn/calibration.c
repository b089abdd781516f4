#include "learn/calibration.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLES = 2048 };

/* A feature that hardly varies here is not blown up: under another policy it may vary widely. */
static const double LEAST_DEVIATION = 0.2;

typedef struct {
    const Curriculum *curriculum;
    float samples[FEATURE_COUNT][SAMPLES];
    int sample_count;
    double tasks, total_share;
    float values[]; /* [candidates] */
} Survey;

static double task_loss(const Curriculum *curriculum, const Outcome *outcome) {
    return objective_task_loss(&curriculum->objective, outcome, curriculum->model->mean_speed,
                               (double)curriculum->tasks);
}

double task_reward(const Curriculum *curriculum, double reward_scale, const Outcome *outcome,
                   double *worst) {
    double cost = reward_scale * task_loss(curriculum, outcome);
    if (outcome->ending == ENDING_COMPLETED)
        *worst = greater(*worst, cost);
    else if (!curriculum->objective.counts_drops)
        cost = 2 * greater(1, greater(cost, *worst));
    return -cost;
}

static void note_outcome(void *context, const Outcome *outcome) {
    Survey *survey = context;
    survey->tasks++;
    survey->total_share += fabs(task_loss(survey->curriculum, outcome));
}

static void take_sample(Survey *survey, Feature feature, const Decision *decision, Random *random) {
    feature_read(feature, decision, survey->values);
    int width = feature_width(feature, decision->model->node_count, decision->count);
    survey->samples[feature][survey->sample_count] = survey->values[random_below(random, width)];
}

static Status run_survey(Survey *survey, const Brain *brain, const Control *control, Error *error) {
    const Curriculum *curriculum = survey->curriculum;
    RunOptions options = {.episode = curriculum_episode(curriculum, 0, curriculum->tasks),
                          .needs = brain->needs,
                          .on_end = note_outcome,
                          .context = survey,
                          .control = control};
    Random random = random_stream(options.episode.seed, STREAM_POLICY, 0);
    Sim *sim = NULL;
    TRY(sim_create(curriculum->model, &options, &sim, error));
    const int64_t every = curriculum->tasks / SAMPLES + 1;
    const Decision *decision;
    for (int64_t count = 0; (decision = sim_next(sim)); count++) {
        if (count % every == 0 && survey->sample_count < SAMPLES) {
            for (int i = 0; i < brain->feature_count; i++)
                take_sample(survey, brain->features[i], decision, &random);
            if (brain_is(brain, FOR_DEVICES))
                take_sample(survey, FEATURE_LOAD, decision, &random);
            survey->sample_count++;
        }
        sim_answer(sim, decision_least(decision, RANK_FINISH, &random));
    }
    Metrics metrics;
    Status status = sim_finish(sim, &metrics, error);
    sim_free(sim);
    return status;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The unit is the median of the positive samples, so the logarithm bends only the tail. */
static Scale fit_scale(float *samples, int count, double otherwise) {
    qsort(samples, count, sizeof *samples, compare_floats);
    int zeros = 0;
    while (zeros < count && samples[zeros] <= 0)
        zeros++;
    Scale scale = {.unit = zeros < count ? samples[(zeros + count) / 2] : otherwise,
                   .deviation = 1};
    scale_values(&scale, samples, count);
    double square = 0;
    for (int i = 0; i < count; i++)
        scale.mean += (double)samples[i] / count;
    for (int i = 0; i < count; i++)
        square += (samples[i] - scale.mean) * (samples[i] - scale.mean) / count;
    scale.deviation = greater(sqrt(square), LEAST_DEVIATION);
    return scale;
}

Status calibrate_brain(const Curriculum *curriculum, const Brain *brain, const Control *control,
                       Scale scaling[FEATURE_COUNT], double *reward_scale, Error *error) {
    Survey *survey = calloc(1, sizeof *survey + brain->state.candidates * sizeof(float));
    if (!survey)
        return error_memory(error);
    survey->curriculum = curriculum;
    Status status = run_survey(survey, brain, control, error);
    double run_time = curriculum->model->mean_run_time;
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        bool is_time = feature >= FEATURE_TRANSFER && feature != FEATURE_LOAD;
        scaling[feature] = fit_scale(survey->samples[feature], survey->sample_count,
                                     is_time && run_time > 0 ? run_time : 1);
    }
    *reward_scale =
        survey->total_share > 0 ? pow(10, -round(log10(survey->total_share / survey->tasks))) : 1;
    free(survey);
    return status;
}
