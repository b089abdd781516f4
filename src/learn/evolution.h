/* The training that the ranker and the tuned rules share: an antithetic evolution strategy with
 * Adam, on common random numbers. evolution.c is the loop, and evolution_file.c stores it. */
#pragma once

#include "learn/course.h"
#include "nn/optimizer.h"

typedef struct {
    int64_t effort;        /* tasks to simulate, counted as on a small pool of servers */
    int64_t episode_tasks; /* 0 to suit the scenario */
    int generations;
    double noise, learning_rate;
    bool shortest_first;
    bool hold, from_general, specialise; /* the ranker's alone */
} EvolutionSettings;

typedef struct Evolution Evolution;

/* A kind of policy that can be evolved. */
typedef struct {
    const Policy *policy; /* all but its data */
    int size;             /* parameters */
    bool has_bands;       /* it needs a table of sizes */
    double decay;         /* the pull of each step towards the start, over the learning rate */
    const char *shipped;  /* a built-in policy that may be one of its starts, or NULL */
    EvolutionSettings defaults;
    /* Writes the start with this number over zeros; false if there are no more. Start 0 is
     * validated whichever is taken, so it is the one to fall back on. */
    bool (*start)(const Evolution *evolution, int index, float *parameters);
    /* Turns the parameters of another training into a start for this one. May be NULL. */
    void (*adopt)(const Evolution *evolution, float *parameters);
    /* Changes the scale of each parameter's steps, from 1; at 0 it stays put. May be NULL. */
    void (*scale)(const Evolution *evolution, float *scales);
    /* Whether a parameter can matter on a subject; NULL if all can. */
    bool (*bears_on)(const Evolution *evolution, int parameter, int subject);
    /* Both may be NULL. `stretch` maps a scaled step, linearly and in place, onto the parameters;
     * `prepare` is called once the start is known, to set `stretching` for it. */
    Status (*prepare)(Evolution *evolution, Error *error);
    void (*stretch)(const void *stretching, float *step);
    /* If format version 1 stored another number of parameters: that, and how to convert them. */
    int first_size;
    void (*migrate)(const float *first, float *parameters);
} Species;

/* What an agent's `check`, `train` and `load` come to. */
Status evolution_check(const Species *species, const Setting *settings, Error *error);
Status evolution_train(const Species *species, const Training *training, PolicyFile **file,
                       Curve *curve, Error *error);
Status evolution_load(const Species *species, const PolicyFile *file, Policy **policy,
                      Error *error);

#define EVOLVED_AGENT(id, species, agent_name, agent_kind, agent_summary)                          \
    static Status check(const Setting *settings, Error *error) {                                   \
        return evolution_check(&(species), settings, error);                                       \
    }                                                                                              \
    static Status train(const Training *training, PolicyFile **file, Curve *curve, Error *error) { \
        return evolution_train(&(species), training, file, curve, error);                          \
    }                                                                                              \
    static Status load(const PolicyFile *file, Policy **policy, Error *error) {                    \
        return evolution_load(&(species), file, policy, error);                                    \
    }                                                                                              \
    const Agent agent_##id = {agent_name, agent_summary, agent_kind, true, check, train, load}

#define PARAMETERS_IN(Type) ((int)(sizeof(Type) / sizeof(float)))
#define RULE_DEFAULTS                                                                              \
    { .effort = 16000000, .generations = 100, .noise = 0.15, .learning_rate = 0.04 }

/* How far a training has got. Doubles all, to be stored as one tensor. */
typedef struct {
    double generations, tasks;
    double rounds;      /* validations since the start's */
    double last_gain;   /* the round that last did clearly better */
    double best_round;  /* 0 for a start */
    double mean_weight; /* of mean response in the fitness, raised while validation finds faults */
    double spread;      /* the mean size of a pair's contrast, lately */
    Grade best, at_last_gain;
} Progress;

/* The vectors of parameters that a checkpoint holds. */
enum { VECTOR_CURRENT, VECTOR_AVERAGE, VECTOR_START, VECTOR_MEAN, VECTOR_SQUARE, VECTOR_COUNT };

struct Evolution {
    const Species *species;
    const Training *training;
    EvolutionSettings settings;
    Course course;
    Arena arena;
    float *known; /* [size] the policy to start from, or else the shipped one; may be NULL */
    void *stretching;

    /* All that a checkpoint holds. */
    Setup setup;
    float *best;                  /* [size] */
    float *vectors[VECTOR_COUNT]; /* [size] each */
    Progress progress;
    Curve curve;

    int pairs;                /* in a generation */
    int generations;          /* planned */
    float *scales, *gradient; /* [size] */
    float *noise;             /* [pairs][size] */
    float *tried;             /* [pairs][2][size] */
    Metrics *results;         /* [pairs][2] */
    double began;             /* on wall_seconds() */
};

/* `tuning` must outlive the policy. */
Policy evolved_policy(const Species *species, const Tuning *tuning);

Status evolution_read_settings(const Species *species, const Setting *map,
                               EvolutionSettings *settings, Error *error);
Status evolution_get_parameters(const Species *species, const PolicyFile *file, float *parameters,
                                Error *error);

/* As Setup has it; 0 for a file that names no kinds of model. */
uint64_t strange_kinds(const PolicyFile *file);

/* The best policy so far. The caller frees `file` even on failure. */
Status evolution_policy_file(const Evolution *evolution, PolicyFile **file, Error *error);
Status evolution_save(const Evolution *evolution, Error *error);
Status evolution_restore(Evolution *evolution, const PolicyFile *checkpoint, Error *error);
