/* The runs that an evolved policy learns from and is judged on. */
#pragma once

#include "learn/agent.h"
#include "policy/tuned.h"

/* One scenario of a training. */
typedef struct {
    const Model *model;
    Objective objective;
    TraceSplit split;
    double scored_tasks; /* of a run that the result will be scored on */
    int64_t tasks;       /* of a training episode */
    double effort;       /* of simulating a task, beside one on a small pool of servers */
    bool guards_mean;    /* the objective is a quantile, which starving a few tasks would meet */
} Subject;

typedef struct {
    const Subject *subject;
    Episode episode;
    int64_t tasks;
    bool scored; /* otherwise it is only a check of stability */
} Trial;

/* Trials that stay the same, with what earliest-finish made of them. */
typedef struct {
    int count;
    Trial *trials;
    Metrics *greedy, *latest; /* [count] */
} Exam;

typedef struct {
    uint64_t seed;
    int count;
    Subject *subjects;
    Exam screening;  /* picks where to start; of a trace, from the part to learn from */
    Exam validation; /* picks the checkpoint */
} Course;

/* How a policy did in an exam. */
typedef struct {
    double change;       /* of the loss, against earliest-finish: -0.2 is a fifth better */
    double drops;        /* where the objective does not count them */
    double guarded_mean; /* the change in mean response where that is guarded; else -1 */
    double faults;       /* the share of subjects on which it was unstable, or broke the guard */
} Grade;

/* `effort` is that of the whole training. `episode_tasks` may be 0, to suit each scenario. */
Status course_plan(Course *course, const Training *training, double effort, int64_t episode_tasks,
                   Arena *arena, Error *error);

/* The training episode with this number; the subjects take turns. */
Trial course_trial(const Course *course, int64_t index);

/* Sums over tasks are scaled to the length of a scored run. `policy` is driven as it is. */
Status trial_run(const Trial *trial, const Policy *policy, const Control *control, Metrics *metrics,
                 Error *error);

/* In [-2, 2]: about the logarithm of a's loss over b's, whatever the sign of the losses. */
double loss_contrast(double a, double b);

/* Fills `exam->latest` too. */
Status exam_grade(const Course *course, Exam *exam, const Policy *policy, const Control *control,
                  Grade *grade, Error *error);

/* Whether `a` ranks before `b` by more than `margin` of the loss. */
bool grade_beats(Grade a, Grade b, double margin);
