#include "learn/evolution.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "learn/checkpoint.h"
#include "learn/survey.h"

enum {
    ROUNDS = 10,  /* validations in a full training */
    PATIENCE = 5, /* rounds without a clear gain, after which it stops */
    FEWEST_PAIRS = 4,
    MOST_PAIRS = 512,
};

static const double CLEAR_GAIN = 0.001;
static const char *const COLUMNS[] = {"tasks", "validation_change", "best_change"};

Policy evolved_policy(const Species *species, const Tuning *tuning) {
    Policy policy = *species->policy;
    policy.data = (void *)tuning;
    if (tuning->setup->hold)
        policy.kind = POLICY_LATE_BINDING;
    if (tuning->setup->hold || tuning->setup->shortest_first)
        policy.order = OFFER_SHORTEST_FIRST;
    return policy;
}

static const Setting *settings_of(const Evolution *evolution) {
    return setting_find(evolution->training->scenarios[0]->agents,
                        evolution->species->policy->name);
}

static void copy(const Evolution *evolution, float *to, const float *from) {
    memcpy(to, from, (size_t)evolution->species->size * sizeof *to);
}

static Status grade(Evolution *evolution, Exam *exam, const float *parameters, Grade *result,
                    Error *error) {
    Tuning tuning = {&evolution->setup, parameters};
    Policy policy = evolved_policy(evolution->species, &tuning);
    return exam_grade(&evolution->course, exam, &policy, evolution->training->control, result,
                      error);
}

static double share_of_time(const Evolution *evolution) {
    double limit = evolution->training->time_limit;
    return limit > 0 ? (wall_seconds() - evolution->began) / limit : 0;
}

/* Aims a guarded mean just under greedy's. */
static void steer_mean(Progress *progress, Grade now) {
    const double aim = -0.04, gain = 5, most_change = 0.5, least_on_fault = 0.1;
    double change =
        now.faults > 0 && !(now.guarded_mean > 0) ? most_change : gain * (now.guarded_mean - aim);
    progress->mean_weight *= exp(lesser(greater(change, -most_change), most_change));
    if (now.faults > 0)
        progress->mean_weight = greater(progress->mean_weight, least_on_fault);
}

/* Keeps the parameters if they validate best so far. */
static Status validate(Evolution *evolution, const float *parameters, bool is_first, Error *error) {
    Progress *progress = &evolution->progress;
    Grade now;
    TRY(grade(evolution, &evolution->course.validation, parameters, &now, error));
    if (is_first || grade_beats(now, progress->best, 0)) {
        copy(evolution, evolution->best, parameters);
        progress->best = now;
        progress->best_round = progress->rounds;
    }
    if (is_first || grade_beats(now, progress->at_last_gain, CLEAR_GAIN)) {
        progress->at_last_gain = now;
        progress->last_gain = progress->rounds;
    }
    steer_mean(progress, now);
    return curve_add(&evolution->curve,
                     (double[]){progress->tasks, now.change, progress->best.change}, error);
}

static bool write_start(const Evolution *evolution, int index, float *parameters) {
    memset(parameters, 0, (size_t)evolution->species->size * sizeof *parameters);
    return evolution->species->start(evolution, index, parameters);
}

/* A rule that was not told in which order to take an instant's tasks tries both. */
static int orders_to_try(const Evolution *evolution) {
    return 1 + (!evolution->settings.shortest_first &&
                !setting_find(settings_of(evolution), "shortest_first") &&
                has_batches(evolution->course.subjects->model));
}

static Status screen_starts(Evolution *evolution, float *best, Error *error) {
    const double most_time = 0.3;
    bool *sorted = &evolution->setup.shortest_first, given = *sorted;
    int orders = orders_to_try(evolution);
    float *start = evolution->tried;
    Grade leader = {0};
    for (int i = 0;
         write_start(evolution, i / orders, start) && (!i || share_of_time(evolution) < most_time);
         i++) {
        Grade now;
        *sorted = given || i % orders;
        TRY(grade(evolution, &evolution->course.screening, start, &now, error));
        if (!i || grade_beats(now, leader, 0)) {
            leader = now;
            copy(evolution, best, start);
            evolution->settings.shortest_first = *sorted;
        }
    }
    *sorted = evolution->settings.shortest_first;
    return STATUS_OK;
}

static void inherit(const Evolution *evolution, const PolicyFile *file, const char *key,
                    bool *setting) {
    if (file && !setting_find(settings_of(evolution), key))
        *setting = json_is_true(json_object_get(policy_file_section(file, "settings"), key));
}

static Status read_known(Evolution *evolution, Error *error) {
    const Species *species = evolution->species;
    EvolutionSettings *settings = &evolution->settings;
    PolicyFile *file = NULL;
    TRY(starting_policy_read(evolution->training, species->policy->name, &file, error));
    /* Unless the scenario says otherwise, a policy that holds goes on holding, and a rule keeps the
     * order that it was tuned for. */
    inherit(evolution, file, "hold", &settings->hold);
    if (species->policy->kind == POLICY_RULE)
        inherit(evolution, file, "shortest_first", &settings->shortest_first);
    if (!file && settings->from_general)
        TRY(policy_file_read(species->shipped, &file, error));
    if (!file)
        return STATUS_OK;
    if (settings->specialise)
        evolution->setup.strange_kinds = strange_kinds(file);
    evolution->known = ARENA_NEW(&evolution->arena, float, species->size + 1);
    Status status = evolution->known
                        ? evolution_get_parameters(species, file, evolution->known, error)
                        : error_memory(error);
    policy_file_free(file);
    return status;
}

static Status start_afresh(Evolution *evolution, Error *error) {
    const Species *species = evolution->species;
    const Training *training = evolution->training;
    const Subject *first = evolution->course.subjects;
    float *start = evolution->vectors[VECTOR_START];
    evolution->setup.strange_kinds = UINT64_MAX;
    TRY(read_known(evolution, error));
    for (int i = 0; i < evolution->course.count; i++)
        evolution->setup.strange_kinds &= ~(UINT64_C(1) << model_kind(first[i].model));
    evolution->setup.hold = evolution->settings.hold;
    evolution->setup.shortest_first = evolution->settings.shortest_first;
    evolution->setup.prices =
        prices_of(&first->objective, first->scored_tasks, time_unit(first->model),
                  evolution->course.validation.greedy);
    if (species->has_bands)
        TRY(survey_sizes(&evolution->course, training->control, &evolution->setup.sizes, error));
    /* What specialises may be new to these scenarios, and must beat the other starts. */
    if (training->from && !(evolution->settings.specialise && evolution->generations)) {
        copy(evolution, start, evolution->known);
        if (species->adopt)
            species->adopt(evolution, start);
    } else {
        TRY(screen_starts(evolution, start, error));
    }
    write_start(evolution, 0, evolution->tried);
    TRY(validate(evolution, evolution->tried, true, error));
    TRY(validate(evolution, start, false, error));
    copy(evolution, evolution->vectors[VECTOR_CURRENT], start);
    copy(evolution, evolution->vectors[VECTOR_AVERAGE], start);
    evolution->progress.mean_weight = first->guards_mean ? 0.3 : 0;
    return STATUS_OK;
}

static const Subject *subject_of(const Evolution *evolution, int pair) {
    return &evolution->course.subjects[pair % evolution->course.count];
}

static Trial trial_of(const Evolution *evolution, int pair) {
    return course_trial(&evolution->course,
                        (int64_t)evolution->progress.generations * evolution->pairs + pair);
}

static Status try_one(void *context, int index, int worker, Error *error) {
    (void)worker;
    Evolution *evolution = context;
    Trial trial = trial_of(evolution, index / 2);
    Tuning tuning = {&evolution->setup,
                     evolution->tried + (size_t)index * evolution->species->size};
    Policy policy = evolved_policy(evolution->species, &tuning);
    return trial_run(&trial, &policy, evolution->training->control, &evolution->results[index],
                     error);
}

/* How much worse the first of a pair did than the second. */
static double pair_contrast(const Evolution *evolution, int pair) {
    const Objective *objective = &subject_of(evolution, pair)->objective;
    const Metrics *a = &evolution->results[2 * pair], *b = a + 1;
    if (!objective->counts_drops && a->value[METRIC_DROPPED] != b->value[METRIC_DROPPED])
        return loss_contrast(a->value[METRIC_DROPPED], b->value[METRIC_DROPPED]);
    double mean = loss_contrast(a->value[METRIC_MEAN_RESPONSE], b->value[METRIC_MEAN_RESPONSE]);
    return loss_contrast(objective_loss(objective, a), objective_loss(objective, b)) +
           (isnan(mean) ? 0 : evolution->progress.mean_weight * mean);
}

/* Each subject's contrasts are brought to one scale, so that none drowns the others. Returns the
 * mean of those scales. */
static double estimate_gradient(Evolution *evolution) {
    double mean_spread = 0;
    int size = evolution->species->size, subjects = evolution->course.count;
    for (int subject = 0; subject < subjects; subject++) {
        double spread = 0;
        for (int pair = subject; pair < evolution->pairs; pair += subjects)
            spread += fabs(pair_contrast(evolution, pair)) * subjects / evolution->pairs;
        mean_spread += spread / subjects;
        for (int pair = subject; spread > 0 && pair < evolution->pairs; pair += subjects) {
            float weight = (float)(pair_contrast(evolution, pair) / spread);
            const float *noise = evolution->noise + (size_t)pair * size;
            for (int i = 0; i < size; i++)
                evolution->gradient[i] += weight * noise[i];
        }
    }
    return mean_spread;
}

static void shape_step(const Evolution *evolution, float *step) {
    for (int i = 0; i < evolution->species->size; i++)
        step[i] *= evolution->scales[i];
    if (evolution->species->stretch)
        evolution->species->stretch(evolution->stretching, step);
}

/* A network can learn a short trace by heart, so the less there is to learn from, the closer it is
 * kept to its start. */
static double decay_of(const Evolution *evolution) {
    const double plenty = 10000, most = 10;
    const Course *course = &evolution->course;
    double records = 0;
    for (int i = 0; i < course->count; i++)
        records += course->subjects[i].model->workload.trace
                       ? (double)course->subjects[i].split.learn_end
                       : INFINITY;
    double decay = evolution->species->decay, want = plenty / records;
    return decay > 0 ? decay + lesser(want * want, most) : 0;
}

/* Changes nothing that a checkpoint holds unless it succeeds. */
static Status run_generation(Evolution *evolution, double done, Error *error) {
    const EvolutionSettings *settings = &evolution->settings;
    const Species *species = evolution->species;
    Progress *progress = &evolution->progress;
    int size = species->size;
    float *current = evolution->vectors[VECTOR_CURRENT],
          *average = evolution->vectors[VECTOR_AVERAGE];
    const float *start = evolution->vectors[VECTOR_START];
    Random random =
        random_stream(evolution->course.seed, STREAM_LEARNER, (uint64_t)progress->generations);
    float reach = (float)(settings->noise * (1 - 0.5 * done));
    for (int pair = 0; pair < evolution->pairs; pair++) {
        float *noise = evolution->noise + (size_t)pair * size;
        float *up = evolution->tried + (size_t)pair * 2 * size, *down = up + size;
        int subject = pair % evolution->course.count;
        for (int i = 0; i < size; i++) {
            bool moves = evolution->scales[i] > 0 &&
                         (!species->bears_on || species->bears_on(evolution, i, subject));
            up[i] = noise[i] = moves ? (float)random_normal(&random) : 0;
        }
        shape_step(evolution, up);
        for (int i = 0; i < size; i++) {
            down[i] = current[i] - reach * up[i];
            up[i] = current[i] + reach * up[i];
        }
    }
    TRY(parallel_for(evolution->training->control, 2 * evolution->pairs, try_one, evolution,
                     error));

    progress->spread +=
        (estimate_gradient(evolution) - progress->spread) / lesser(progress->generations + 1, 10);

    Optimizer adam = {OPTIMIZER_ADAM, (size_t)size, evolution->vectors[VECTOR_MEAN],
                      evolution->vectors[VECTOR_SQUARE], (int64_t)progress->generations};
    /* The harm of wandering goes as the step times the noise, so quiet runs allow longer steps. */
    const double usual_spread = 0.04, most_boost = 4;
    double boost = lesser(greater(usual_spread / progress->spread, 1), most_boost);
    double rate = boost * settings->learning_rate * (1 - 0.85 * done);
    float *step = memset(evolution->noise, 0, (size_t)size * sizeof *step);
    optimizer_step(&adam, rate, step, evolution->gradient);
    shape_step(evolution, step);
    /* The steps are noisy, so what is validated is an average of the last ones. */
    float newest = (float)(1 / (1 + 0.12 * progress->generations));
    float pull = (float)lesser(rate * decay_of(evolution), 0.5);
    for (int i = 0; i < size; i++) {
        current[i] += step[i] + pull * (start[i] - current[i]);
        average[i] += newest * (current[i] - average[i]);
    }
    for (int pair = 0; pair < evolution->pairs; pair++)
        progress->tasks += 2 * (double)subject_of(evolution, pair)->tasks;
    progress->generations++;
    return STATUS_OK;
}

/* Under a time limit the schedule follows the clock, so that it still ends with small steps. */
static Status evolve(Evolution *evolution, Error *error) {
    const double between_checkpoints = 5;
    const Training *training = evolution->training;
    Progress *progress = &evolution->progress;
    double saved_at = wall_seconds();
    while (evolution->generations && progress->rounds < ROUNDS &&
           progress->rounds - progress->last_gain < PATIENCE) {
        if (training->checkpoint && wall_seconds() > saved_at + between_checkpoints) {
            TRY(evolution_save(evolution, error));
            saved_at = wall_seconds();
        }
        double done =
            greater(progress->generations / evolution->generations, share_of_time(evolution));
        control_progress(training->control, "training", lesser(done, 1));
        double due = floor(lesser(done, 1) * ROUNDS);
        if (due <= progress->rounds) {
            TRY(run_generation(evolution, done, error));
            continue;
        }
        double before = progress->rounds;
        progress->rounds = due;
        Status status = validate(evolution, evolution->vectors[VECTOR_AVERAGE], false, error);
        if (status != STATUS_OK) {
            progress->rounds = before;
            return status;
        }
    }
    return STATUS_OK;
}

/* A dearer episode gets fewer pairs, and then fewer generations. */
static void plan_generations(Evolution *evolution) {
    const Course *course = &evolution->course;
    double effort = (double)evolution->settings.effort, of_pairs = 0;
    int wanted = evolution->settings.generations;
    for (int i = 0; i < course->count; i++)
        of_pairs += 2 * course->subjects[i].effort * (double)course->subjects[i].tasks;
    int each = (int)lesser(greater(effort / (of_pairs * wanted), FEWEST_PAIRS), MOST_PAIRS);
    evolution->pairs = each * course->count;
    evolution->generations =
        evolution->species->size ? (int)lesser(ceil(effort / (of_pairs * each)), 2.0 * wanted) : 0;
}

static Status prepare(Evolution *evolution, Error *error) {
    const Species *species = evolution->species;
    const Training *training = evolution->training;
    EvolutionSettings *settings = &evolution->settings;
    Arena *arena = &evolution->arena;
    TRY(evolution_read_settings(species, settings_of(evolution), settings, error));
    TRY(course_plan(&evolution->course, training, (double)settings->effort, settings->episode_tasks,
                    arena, error));
    plan_generations(evolution);
    size_t size = (size_t)species->size + 1, pairs = (size_t)evolution->pairs;
    for (int i = 0; i < VECTOR_COUNT; i++)
        evolution->vectors[i] = ARENA_NEW(arena, float, size);
    evolution->best = ARENA_NEW(arena, float, size);
    evolution->scales = ARENA_NEW(arena, float, size);
    evolution->gradient = ARENA_NEW(arena, float, size);
    evolution->noise = ARENA_NEW(arena, float, pairs *size);
    evolution->tried = ARENA_NEW(arena, float, 2 * pairs * size);
    evolution->results = ARENA_NEW(arena, Metrics, 2 * pairs);
    if (arena->failed)
        return error_memory(error);
    PolicyFile *checkpoint = NULL;
    TRY(checkpoint_read(training, species->policy->name, &checkpoint, error));
    Status status = checkpoint ? evolution_restore(evolution, checkpoint, error)
                               : start_afresh(evolution, error);
    policy_file_free(checkpoint);
    TRY(status);
    for (int i = 0; i < species->size; i++)
        evolution->scales[i] = 1;
    if (species->scale)
        species->scale(evolution, evolution->scales);
    return species->prepare ? species->prepare(evolution, error) : STATUS_OK;
}

static Status train(Evolution *evolution, PolicyFile **file, Curve *curve, Error *error) {
    const Training *training = evolution->training;
    TRY(prepare(evolution, error));
    Status status = evolve(evolution, error);
    if (status == STATUS_OK)
        status = evolution_policy_file(evolution, file, error);
    Tuning tuning = {&evolution->setup, evolution->best};
    Policy best = evolved_policy(evolution->species, &tuning);
    if (status == STATUS_OK)
        status = survey_departures(&evolution->course, &best, training->control, *file, error);
    if (status == STATUS_INTERRUPTED && training->checkpoint) {
        TRY(evolution_save(evolution, error));
        return error_interrupted(error);
    }
    if (status == STATUS_OK && curve) {
        *curve = evolution->curve;
        evolution->curve.values = NULL;
    }
    return status;
}

Status evolution_train(const Species *species, const Training *training, PolicyFile **file,
                       Curve *curve, Error *error) {
    Evolution evolution = {.species = species,
                           .training = training,
                           .curve = {.column_count = COUNT_OF(COLUMNS), .columns = COLUMNS},
                           .began = wall_seconds()};
    Status status = train(&evolution, file, curve, error);
    free(evolution.curve.values);
    arena_free(&evolution.arena);
    return status;
}
