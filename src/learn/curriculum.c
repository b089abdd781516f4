#include "learn/curriculum.h"

#include <math.h>

enum { TASKS_PER_LANE = 100, USUAL_TASKS = 10000, VALIDATION_TASKS = 15000, MOST_VALIDATIONS = 16 };

static int64_t fewer(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t more(int64_t a, int64_t b) {
    return a > b ? a : b;
}

Status curriculum_plan(const Training *training, const char *agent, int64_t most_tasks,
                       Curriculum *curriculum, Error *error) {
    if (training->scenario_count != 1)
        return error_input(error, "%s trains on one scenario, not %d", agent,
                           training->scenario_count);
    const Scenario *scenario = training->scenarios[0];
    const Model *model = &scenario->model;
    *curriculum = (Curriculum){.model = model, .seed = training->seed, .most_tasks = most_tasks};
    TRY(objective_read(scenario, &curriculum->objective, error));
    int metric = objective_metric_without_share(&curriculum->objective);
    if (metric >= 0)
        return setting_error(error, scenario->objective,
                             "%s learns from each task's share of the objective, and %s has none; "
                             "choose a mean, such as mean_response, or the agent ranker",
                             agent, METRICS[metric].name);
    TRY(trace_split(model, training->holdout, &curriculum->split, error));
    if (!most_tasks)
        curriculum->most_tasks = more(USUAL_TASKS, (int64_t)TASKS_PER_LANE * model->lane_count);
    int64_t available =
        model->workload.trace ? curriculum->split.learn_end : model->workload.expected_tasks;
    curriculum->tasks = more(1, fewer(available, curriculum->most_tasks));
    return STATUS_OK;
}

static double length_for(const Curriculum *curriculum, int64_t tasks) {
    int64_t expected = curriculum->model->workload.expected_tasks;
    return tasks >= expected ? 0 : (double)tasks / (double)expected;
}

Episode curriculum_episode(const Curriculum *curriculum, int64_t index, int64_t tasks) {
    Episode episode = {.seed = training_seed(curriculum->seed, index)};
    if (!curriculum->model->workload.trace) {
        episode.length = length_for(curriculum, tasks);
        return episode;
    }
    Random random = random_stream(episode.seed, STREAM_LEARNER, 0);
    episode.first = random_below(&random, (int)(curriculum->split.learn_end - tasks + 1));
    episode.count = tasks;
    return episode;
}

Status curriculum_validate(const Curriculum *curriculum, const Policy *policy,
                           const Control *control, Metrics *metrics, Error *error) {
    const TraceSplit split = curriculum->split;
    RunOptions options = {.control = control};
    int runs = 1;
    if (curriculum->model->workload.trace) {
        options.episode.first = split.learn_end;
        options.episode.count = fewer(split.validate_end - split.learn_end,
                                      more(VALIDATION_TASKS, curriculum->most_tasks));
    } else {
        options.episode.length = length_for(curriculum, curriculum->tasks);
        runs = (int)fewer(MOST_VALIDATIONS, (VALIDATION_TASKS - 1) / curriculum->tasks + 1);
    }
    int measured[METRIC_COUNT] = {0};
    *metrics = (Metrics){0};
    for (int run = 0; run < runs; run++) {
        options.episode.seed = validation_seed(curriculum->seed, run);
        Metrics one;
        TRY(policy_simulate(policy, curriculum->model, &options, &one, NULL, error));
        for (int metric = 0; metric < METRIC_COUNT; metric++)
            if (!isnan(one.value[metric])) {
                metrics->value[metric] += one.value[metric];
                measured[metric]++;
            }
    }
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        metrics->value[metric] = measured[metric] ? metrics->value[metric] / measured[metric] : NAN;
    return STATUS_OK;
}
