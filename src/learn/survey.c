#include "learn/survey.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SIZES = 200000, MOST_WATCHED = 50000 };

typedef struct {
    float size;
    float extra; /* the finish chosen less the earliest, in mean run times */
    bool held, slower, longer_wait;
} Choice;

typedef struct {
    const Policy *policy;
    bool compares;
    Choice *choices;
    size_t count, capacity;
} Watch;

/* The watched policy finds its own data through the run. */
typedef struct {
    Policy policy;
    Watch *watch;
} Watched;

static void compare_with_greedy(const Decision *decision, int answer, Choice *choice) {
    Random ties = random_stream(0, STREAM_LEARNER, (uint64_t)decision->task->id);
    if ((choice->held = answer < 0))
        return;
    Forecast own = decision_forecast(decision, answer);
    Forecast greedy = decision_forecast(decision, decision_least(decision, RANK_FINISH, &ties));
    const double rounding = 1e-4;
    if (!(own.finish > greedy.finish * (1 + rounding)))
        return;
    choice->extra = (float)((own.finish - greedy.finish) / time_unit(decision->model));
    choice->slower = own.run > greedy.run;
    choice->longer_wait = own.wait > greedy.wait;
}

static int choose_watched(PolicyRun *run, const Decision *decision) {
    Watch *watch = ((const Watched *)run->policy)->watch;
    int answer = watch->policy->choose(run, decision);
    if (!decision->batch_count)
        return answer;
    if (!RESERVE(watch->choices, watch->capacity, watch->count + 1)) {
        (void)error_memory(&run->error);
        return ANSWER_FAIL;
    }
    Choice *choice = &watch->choices[watch->count++];
    *choice = (Choice){.size = (float)lesser(task_size(decision), 1e12)};
    if (watch->compares)
        compare_with_greedy(decision, answer, choice);
    return answer;
}

/* On the first subject: up to `most` tasks, the latest that may be learned from. */
static Status watch_run(const Course *course, int64_t most, const Control *control, Watch *watch,
                        Error *error) {
    const Subject *subject = course->subjects;
    Trial trial = {subject, {.seed = training_seed(course->seed, 0)}, .tasks = most};
    if (subject->model->workload.trace) {
        trial.episode.count = subject->split.learn_end < most ? subject->split.learn_end : most;
        trial.episode.first = subject->split.learn_end - trial.episode.count;
    } else {
        trial.episode.length = lesser((double)most / subject->scored_tasks, 1);
    }
    Watched watched = {*watch->policy, watch};
    watched.policy.choose = choose_watched;
    Metrics metrics;
    return trial_run(&trial, &watched.policy, control, &metrics, error);
}

Status survey_sizes(const Course *course, const Control *control, SizeTable *table, Error *error) {
    Watch watch = {.policy = rule_find("earliest-finish")};
    Status status = watch_run(course, MOST_SIZES, control, &watch, error);
    float *sizes = malloc((watch.count + 1) * sizeof *sizes);
    if (status == STATUS_OK && !sizes)
        status = error_memory(error);
    if (status == STATUS_OK) {
        for (size_t i = 0; i < watch.count; i++)
            sizes[i] = watch.choices[i].size;
        size_table_fit(table, sizes, watch.count);
    }
    free(sizes);
    free(watch.choices);
    return status;
}

static int smaller_first(const void *left, const void *right) {
    const Choice *a = left, *b = right;
    return (a->size > b->size) - (a->size < b->size);
}

static json_t *summary_of(const Choice *choices, size_t count) {
    double later = 0, slower = 0, longer_wait = 0, held = 0, extra = 0;
    for (size_t i = 0; i < count; i++) {
        later += choices[i].extra > 0;
        slower += choices[i].slower;
        longer_wait += choices[i].longer_wait;
        held += choices[i].held;
        extra += choices[i].extra;
    }
    double percent = 100 / greater((double)count, 1);
    char holds[32] = "";
    if (held > 0)
        snprintf(holds, sizeof holds, "; %.0f%% are held", held * percent);
    return json_sprintf(
        "%.0f%% go elsewhere (%.0f%% slower, %.0f%% longer wait), and end %.3g mean "
        "run times later%s",
        later * percent, slower * percent, longer_wait * percent, extra / greater(later, 1), holds);
}

Status survey_departures(const Course *course, const Policy *policy, const Control *control,
                         PolicyFile *file, Error *error) {
    static const struct {
        const char *name;
        size_t from, to; /* percentiles of size */
    } GROUPS[] = {{"all_tasks", 0, 100},
                  {"smaller_half", 0, 50},
                  {"middling", 50, 90},
                  {"largest_tenth", 90, 100}};
    Watch watch = {.policy = policy, .compares = true};
    Status status = watch_run(course, MOST_WATCHED, control, &watch, error);
    if (status == STATUS_OK && watch.count) {
        qsort(watch.choices, watch.count, sizeof(Choice), smaller_first);
        json_t *section = json_object();
        status = policy_file_set(file, "departures_from_greedy", section, error);
        for (int i = 0; status == STATUS_OK && i < COUNT_OF(GROUPS); i++) {
            size_t from = watch.count * GROUPS[i].from / 100, to = watch.count * GROUPS[i].to / 100;
            if (json_object_set_new(section, GROUPS[i].name,
                                    summary_of(watch.choices + from, to - from)))
                status = error_memory(error);
        }
    }
    free(watch.choices);
    return status;
}
