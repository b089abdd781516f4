/* The training that all the Q-learning agents share. trainer.c runs the episodes and
 * trainer_step.c each decision; the other trainer_ files set it up, keep its curve and best
 * weights, sweep its frames, and store it. */
#pragma once

#include "learn/curriculum.h"
#include "learn/journal.h"
#include "learn/learner.h"
#include "policy/actor.h"

/* What an agent's `check` and `train` come to. */
Status q_agent_check(QSettings defaults, const Setting *settings, Error *error);
Status q_agent_train(QSettings defaults, const Training *training, PolicyFile **file, Curve *curve,
                     Error *error);

/* How far a training has got. */
typedef struct {
    int64_t episodes;  /* finished */
    int64_t planned;   /* tasks expected of those */
    int64_t decisions; /* made */
    int64_t steps;
    double reward_scale;
    double worst_cost, largest_reward; /* of any one task so far, scaled */

    int validations;  /* done, of those planned */
    bool has_best;    /* some weights were validated */
    int64_t best_at;  /* decisions made by then */
    double best_loss; /* their objective, signed so that less is better */
    double best_drops;

    /* Sums for the next row of the curve. */
    Lessons lessons;
    double tasks, reward, dropped, timed, response;
} Standing;

/* The journal entries that a placement's reward is for. A task that an outage sends back is placed
 * more than once, and each placement is rewarded with how the task ends. */
typedef struct {
    int entry[REPLAY_KINDS]; /* 1 + an entry, or 0 */
    size_t earlier;          /* 1 + the task's receipt before this one, or 0 */
} Receipt;

/* Bytes: the most for the learners, and again for the frames. */
#define TRAINER_MEMORY 4e9

typedef struct {
    const Training *training;
    const char *name;
    QSettings settings;
    Curriculum curriculum;
    Brain brain;
    Arena arena;

    /* All that a checkpoint holds. The first four are [weight_sets][layout.size]. */
    float *weights, *target, *mean, *square;
    float *best;       /* likewise: the weights that validated best */
    Learner *learners; /* [weight_sets] */
    float *frames;     /* [frame_count][frame.width] those that a transition may refer to */
    size_t frame_count, frame_capacity, frames_kept;
    Standing standing;
    Curve curve;

    Actor actor;
    Surroundings surroundings; /* with `frames` */
    Desk *desks;               /* [control.threads] */
    Control control;           /* for work that must not stop halfway */
    Journal journals[REPLAY_KINDS];
    Receipt *receipts;    /* [receipt_count] of this episode */
    size_t *last_receipt; /* [task_count] by task id: 1 + a receipt, or 0 */
    size_t receipt_count, receipt_capacity, task_count, task_capacity;
    double *stepped_at; /* [devices] when each last opened a step */
    float *scratch;     /* [candidates] */

    /* The schedule, as it now stands. */
    double fraction; /* of the training done */
    Exploration exploration;
    double learning_rate;

    /* Seconds on wall_seconds(); `stop_by` is INFINITY until a stop is asked for. */
    double deadline, stop_by, checkpoint_due;
    bool out_of_time;
} Trainer;

/* Starts afresh, from a policy, or from a checkpoint. Free the trainer even if it fails. */
Status trainer_begin(Trainer *trainer, QSettings defaults, const Training *training, Error *error);
Status trainer_run(Trainer *trainer, Error *error);
void trainer_free(Trainer *trainer);

/* An episode is a reset, then each decision, with the simulator's `on_end` set to remember. */
void trainer_reset(Trainer *trainer);
Status trainer_decide(Trainer *trainer, Sim *sim, const Decision *decision, Error *error);
void trainer_remember(void *context, const Outcome *outcome);

/* Drops the frames that no replay refers to. Only between episodes. */
Status trainer_sweep_frames(Trainer *trainer, Error *error);

Curve trainer_empty_curve(const Brain *brain);

/* Adds a row to the curve, after validating the weights if that is due or this is the `last`. */
Status trainer_record(Trainer *trainer, bool last, Error *error);

/* Scores the weights greedily, and keeps them if they are the best so far. */
Status trainer_validate(Trainer *trainer, double *value, Error *error);

/* The policy as it stands. */
Status trainer_policy_file(const Trainer *trainer, PolicyFile **file, Error *error);

/* Only between episodes. */
Status trainer_save(Trainer *trainer, Error *error);
Status trainer_restore(Trainer *trainer, const PolicyFile *checkpoint, Error *error);
