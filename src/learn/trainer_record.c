#include <float.h>
#include <math.h>
#include <string.h>

#include "learn/trainer.h"
#include "policy/brain_policy.h"

#define FIGURES "loss", "q", "reward", "mean_response", "drop_rate", "validation"

static const char *const BY_DECISION[] = {"decision", FIGURES};
static const char *const BY_EPISODE[] = {"episode", FIGURES, "graph_loss"};

Curve trainer_empty_curve(const Brain *brain) {
    return (Curve){.column_count = COUNT_OF(BY_DECISION) + brain_is(brain, FOR_GAT),
                   .columns = brain_is(brain, FOR_DQN) ? BY_DECISION : BY_EPISODE};
}

Status trainer_validate(Trainer *trainer, double *value, Error *error) {
    const Brain *brain = &trainer->brain;
    const Objective *objective = &trainer->curriculum.objective;
    Standing *standing = &trainer->standing;
    TrainedBrain trained = {.brain = brain, .weights = trainer->weights};
    Policy policy = brain_policy(&trained);
    Metrics metrics;
    /* With a checkpoint to keep, a stop waits for the end of the episode. */
    TRY(curriculum_validate(&trainer->curriculum, &policy,
                            trainer->training->checkpoint ? NULL : trainer->training->control,
                            &metrics, error));
    *value = objective_value(objective, &metrics);
    double loss = lesser(objective_loss(objective, &metrics), DBL_MAX);
    double drops = objective->counts_drops ? 0 : metrics.value[METRIC_DROPPED];
    if (standing->has_best && (drops > standing->best_drops ||
                               (drops == standing->best_drops && loss > standing->best_loss)))
        return STATUS_OK;
    standing->has_best = true;
    standing->best_at = standing->decisions;
    standing->best_loss = loss;
    standing->best_drops = drops;
    memcpy(trainer->best, trainer->weights,
           brain->weight_sets * brain->layout.size * sizeof(float));
    return STATUS_OK;
}

static double mean_of(double sum, double count) {
    return count > 0 ? sum / count : NAN;
}

Status trainer_record(Trainer *trainer, bool last, Error *error) {
    Standing *standing = &trainer->standing;
    double validation = NAN;
    int due = (int)(trainer->fraction * trainer->settings.validations + 1e-9);
    if (trainer->settings.validations && (last || due > standing->validations))
        TRY(trainer_validate(trainer, &validation, error));
    standing->validations = due;

    const Lessons *lessons = &standing->lessons;
    const bool by_decision = brain_is(&trainer->brain, FOR_DQN);
    double row[] = {(double)(by_decision ? standing->decisions : standing->episodes),
                    mean_of(lessons->loss, lessons->updates),
                    mean_of(lessons->value, lessons->updates),
                    mean_of(standing->reward, standing->tasks),
                    mean_of(standing->response, standing->timed),
                    mean_of(standing->dropped, standing->tasks),
                    validation,
                    mean_of(lessons->graph_loss, lessons->graph_updates)};
    standing->lessons = (Lessons){0};
    standing->tasks = standing->reward = standing->dropped = 0;
    standing->timed = standing->response = 0;
    return curve_add(&trainer->curve, row, error);
}
