#include "learn/course.h"

#include <math.h>

enum {
    USUAL_TASKS = 4000,
    MOST_TASKS = 20000,
    SETTLING_TASKS = 300,
    TASKS_PER_NODE = 60,
    TASKS_PER_LANE = 40,
    LONGER = 10, /* a validation run, over a training episode */
    MOST_TRIALS = 24,
};

static double clamp(double value, double low, double high) {
    return lesser(greater(value, low), high);
}

static Status plan_subject(Subject *subject, const Scenario *scenario, double holdout,
                           int64_t episode_tasks, Error *error) {
    const Model *model = subject->model = &scenario->model;
    const Trace *trace = model->workload.trace;
    TRY(objective_read(scenario, &subject->objective, error));
    TRY(trace_split(model, holdout, &subject->split, error));
    for (int i = 0; i < METRIC_COUNT; i++)
        subject->guards_mean |=
            subject->objective.weight[i] > 0 && METRICS[i].scope == OVER_TASKS_QUANTILE;
    double tasks = greater(TASKS_PER_NODE * model->capacity / model->mean_speed,
                           (double)TASKS_PER_LANE * model->lane_count);
    /* An episode starts empty, and the queues of a busy system take this long to settle. */
    double room = 1 - model->workload.offered_load;
    if (room > 0)
        tasks = greater(tasks, SETTLING_TASKS / (room * room));
    tasks = clamp(tasks, USUAL_TASKS, MOST_TASKS);
    double available = subject->scored_tasks = greater((double)model->workload.expected_tasks, 1);
    if (trace) {
        /* Long overloads decide the result on a trace, and a short window would hide them. */
        available = (double)subject->split.learn_end;
        tasks = lesser(0.6 * available, MOST_TASKS);
        if (subject->split.validate_end < trace->count)
            subject->scored_tasks = (double)(trace->count - subject->split.validate_end);
    }
    subject->tasks = (int64_t)lesser(episode_tasks ? (double)episode_tasks : tasks, available);
    double nodes = model->node_count;
    subject->effort = clamp(nodes / 12, 1, 4) * (model->network.next_hop ? 2.5
                                                 : model->has_transfers  ? 2
                                                                         : 1) +
                      (model->lane_count + nodes) / (double)subject->tasks;
    return STATUS_OK;
}

static Trial generated_trial(const Subject *subject, uint64_t seed, int64_t tasks) {
    double length = (double)tasks / subject->scored_tasks;
    return (Trial){subject, {.seed = seed, .length = length == 1 ? 0 : length}, tasks, true};
}

/* The days to come may be busier or calmer than those recorded. `turn`, in [0, 1), picks the load
 * from a range that spans the trace's mean load and the window's own. */
static Trial window_trial(const Subject *subject, uint64_t seed, int64_t first, int64_t count,
                          double turn) {
    double own = model_trace_load(subject->model, first, count);
    double to_mean = subject->model->workload.offered_load / own;
    to_mean = isnormal(to_mean) ? clamp(to_mean, 0.1, 10) : 1;
    const double swing = 1.5;
    double low = lesser(to_mean, 1) / swing, high = greater(to_mean, 1) * swing;
    return (Trial){
        subject, {seed, first, count, .work_scale = low * pow(high / low, turn)}, count, true};
}

static Trial training_trial(const Subject *subject, uint64_t seed) {
    if (!subject->model->workload.trace)
        return generated_trial(subject, seed, subject->tasks);
    Random random = random_stream(seed, STREAM_LEARNER, 0);
    int first = random_below(&random, (int)(subject->split.learn_end - subject->tasks + 1));
    return window_trial(subject, seed, first, subject->tasks, random_uniform(&random));
}

Trial course_trial(const Course *course, int64_t index) {
    return training_trial(&course->subjects[index % course->count],
                          training_seed(course->seed, index));
}

static int trials_for(const Subject *subject, double effort, int64_t tasks, int fewest) {
    return (int)clamp(effort / (subject->effort * (double)tasks), fewest, MOST_TRIALS);
}

static void plan_screening(Exam *exam, const Subject *subject, uint64_t seed, double effort) {
    int64_t tasks = subject->tasks;
    for (int left = trials_for(subject, effort, tasks, 2); left > 0; left--, exam->count++)
        exam->trials[exam->count] =
            training_trial(subject, validation_seed(seed, UINT32_MAX - exam->count));
}

/* Deadlines bound every queue. */
static bool can_be_unstable(const Subject *subject) {
    return !subject->model->workload.all_have_deadlines;
}

static void plan_validation(Exam *exam, const Subject *subject, uint64_t seed, double effort) {
    const Workload *workload = &subject->model->workload;
    if (workload->trace) {
        int64_t all = subject->split.validate_end - subject->split.learn_end;
        int64_t tasks = all < LONGER * subject->tasks ? all : LONGER * subject->tasks;
        int count = trials_for(subject, effort, tasks, 3);
        for (int i = 0; i < count; i++, exam->count++)
            exam->trials[exam->count] =
                window_trial(subject, validation_seed(seed, exam->count),
                             subject->split.learn_end + (all - tasks) * i / (count - 1), tasks,
                             (i + 0.5) / count);
        return;
    }
    int64_t longer = LONGER * subject->tasks;
    int64_t tasks = (int64_t)lesser((double)longer, subject->scored_tasks);
    for (int left = trials_for(subject, effort, tasks, 1); left > 0; left--, exam->count++)
        exam->trials[exam->count] =
            generated_trial(subject, validation_seed(seed, exam->count), tasks);
    if (tasks < longer && can_be_unstable(subject)) {
        exam->trials[exam->count] =
            generated_trial(subject, validation_seed(seed, exam->count), longer);
        exam->trials[exam->count++].scored = false;
    }
}

Status trial_run(const Trial *trial, const Policy *policy, const Control *control, Metrics *metrics,
                 Error *error) {
    /* Scaling the means with the work makes a heavier load look like faster arrivals. */
    Model model = *trial->subject->model;
    double scale = trial->episode.work_scale > 0 ? trial->episode.work_scale : 1;
    model.mean_run_time *= scale;
    model.workload.mean_work *= scale;
    model.workload.mean_demand *= scale;
    RunOptions options = {.episode = trial->episode, .control = control};
    TRY(policy_simulate(policy, &model, &options, metrics, NULL, error));
    double longer = trial->subject->scored_tasks / (double)trial->tasks;
    for (int i = 0; i < METRIC_COUNT; i++)
        if (METRICS[i].scope == OVER_TASKS_SUM || i == METRIC_MAKESPAN)
            metrics->value[i] *= longer;
    return STATUS_OK;
}

typedef struct {
    const Exam *exam;
    const Policy *policy;
    const Control *control;
    Metrics *results;
} Sitting;

static Status sit_trial(void *context, int index, int worker, Error *error) {
    (void)worker;
    const Sitting *sitting = context;
    return trial_run(&sitting->exam->trials[index], sitting->policy, sitting->control,
                     &sitting->results[index], error);
}

static Status sit(const Exam *exam, const Policy *policy, const Control *control, Metrics *results,
                  Error *error) {
    return parallel_for(control, exam->count, sit_trial, &(Sitting){exam, policy, control, results},
                        error);
}

Status course_plan(Course *course, const Training *training, double effort, int64_t episode_tasks,
                   Arena *arena, Error *error) {
    int count = training->scenario_count, most = count * (MOST_TRIALS + 1);
    *course = (Course){training->seed, count, .subjects = ARENA_NEW(arena, Subject, count)};
    Exam *exams[] = {&course->screening, &course->validation};
    for (int i = 0; i < COUNT_OF(exams); i++)
        *exams[i] = (Exam){0, ARENA_NEW(arena, Trial, most), ARENA_NEW(arena, Metrics, most),
                           ARENA_NEW(arena, Metrics, most)};
    if (arena->failed)
        return error_memory(error);
    const double per_screening = 1.0 / 400, per_validation = 1.0 / 70;
    for (int i = 0; i < count; i++) {
        Subject *subject = &course->subjects[i];
        TRY(plan_subject(subject, training->scenarios[i], training->holdout, episode_tasks, error));
        plan_screening(&course->screening, subject, course->seed, per_screening * effort / count);
        plan_validation(&course->validation, subject, course->seed,
                        per_validation * effort / count);
    }
    for (int i = 0; i < COUNT_OF(exams); i++)
        TRY(sit(exams[i], rule_find("earliest-finish"), training->control, exams[i]->greedy,
                error));
    return STATUS_OK;
}

double loss_contrast(double a, double b) {
    if (a == b)
        return 0;
    return isinf(a) || isinf(b) ? (a > b ? 2 : -2) : 2 * (a - b) / (fabs(a) + fabs(b));
}

static void grade_subject(const Subject *subject, const Exam *exam, double share, Grade *grade) {
    const Objective *objective = &subject->objective;
    double change = 0, mean = 0, greedy_mean = 0;
    int scored = 0;
    bool unstable = false, greedy_unstable = false;
    for (int i = 0; i < exam->count; i++) {
        const Metrics *own = &exam->latest[i], *greedy = &exam->greedy[i];
        if (exam->trials[i].subject != subject)
            continue;
        if (exam->trials[i].tasks > subject->tasks && can_be_unstable(subject)) {
            unstable |= own->unstable;
            greedy_unstable |= greedy->unstable;
        }
        if (!exam->trials[i].scored)
            continue;
        scored++;
        double loss = objective_loss(objective, own), base = objective_loss(objective, greedy);
        change += isnormal(base) ? (loss - base) / fabs(base) : loss_contrast(loss, base);
        mean += own->value[METRIC_MEAN_RESPONSE];
        greedy_mean += greedy->value[METRIC_MEAN_RESPONSE];
        grade->drops += objective->counts_drops ? 0 : own->value[METRIC_DROPPED];
    }
    grade->change += share * lesser(change / scored, 1e9);
    if (subject->guards_mean)
        grade->guarded_mean = greater(mean / greedy_mean - 1, grade->guarded_mean);
    if ((unstable && !greedy_unstable) || (subject->guards_mean && mean > greedy_mean))
        grade->faults += share;
}

Status exam_grade(const Course *course, Exam *exam, const Policy *policy, const Control *control,
                  Grade *grade, Error *error) {
    TRY(sit(exam, policy, control, exam->latest, error));
    *grade = (Grade){.guarded_mean = -1};
    for (int i = 0; i < course->count; i++)
        grade_subject(&course->subjects[i], exam, 1.0 / course->count, grade);
    /* In a large mix, some run looks unstable by chance, and would veto every checkpoint. */
    const double by_chance = 0.099;
    grade->faults = grade->faults < by_chance ? 0 : grade->faults;
    return STATUS_OK;
}

bool grade_beats(Grade a, Grade b, double margin) {
    if (a.faults != b.faults)
        return a.faults < b.faults;
    return a.drops != b.drops ? a.drops < b.drops
                              : a.change < b.change - margin * fabs(1 + b.change);
}
