/* The networks of a Q-learning agent: their sizes, input scaling and layers. A brain holds no
 * weights, and is constant once built. Each device has its own weights, unless they are shared. */
#pragma once

#include "input/settings.h"
#include "nn/heads.h"
#include "nn/recurrent.h"
#include "policy/neighbourhood.h"

typedef enum { BRAIN_DQN, BRAIN_GRU, BRAIN_LSTM, BRAIN_GAT, BRAIN_WOLPERTINGER } BrainKind;
enum { BRAIN_KINDS = BRAIN_WOLPERTINGER + 1 };

extern const char *const BRAIN_NAMES[BRAIN_KINDS]; /* the agents' */

/* Sets of kinds. */
enum {
    FOR_DQN = 1 << BRAIN_DQN,
    FOR_GAT = 1 << BRAIN_GAT,
    FOR_WOLPERTINGER = 1 << BRAIN_WOLPERTINGER,
    FOR_RECURRENT = 1 << BRAIN_GRU | 1 << BRAIN_LSTM | FOR_GAT,
    FOR_DEVICES = FOR_RECURRENT | FOR_WOLPERTINGER,
    FOR_Q_HEADS = FOR_DQN | FOR_RECURRENT,
    FOR_ALL = FOR_DQN | FOR_DEVICES,
};

enum { MAX_NEAREST = 256 };

typedef struct {
    BrainKind kind;
    int hidden, layers;            /* width and count of the rectified layers */
    int memory;                    /* recurrent units */
    int graph_width, graph_layers; /* of attention */
    int nearest;                   /* joint actions that the critic weighs */
    bool shared_weights;
} Design;

/* A setting that only some kinds have. */
typedef struct {
    unsigned kinds;
    Field field;
} KindField;

enum { MAX_KIND_FIELDS = 32 };

/* Each writes the fields that `kind` has, and returns their number. */
int kind_fields(BrainKind kind, const KindField *all, int count, Field *fields);
int design_fields(BrainKind kind, Field *fields);

/* The counts that weights are tied to. */
typedef struct {
    int nodes, devices;
    int lanes;  /* the most of any device */
    bool local; /* the device itself is a candidate */
} Cluster;

Cluster cluster_of(const Model *model);

typedef struct {
    Design design;
    Cluster cluster;
    Scale scaling[FEATURE_COUNT];

    /* Worked out by brain_build. */
    int weight_sets; /* one for each device, or one for all */
    unsigned needs;  /* Need flags */
    int feature_count;
    Feature features[FEATURE_COUNT]; /* those of a task, in order */
    StateShape state;
    int homes; /* inputs that tell shared weights the device's home node, one-hot */
    Layout layout;
    Attention graph[MAX_GRAPH_LAYERS];
    Recurrent memory;
    Stack trunk; /* reads the memory's output, the graph's, the home, and the task's features */
    Heads heads;
    Stack actor;  /* reads the latest load, the home, and each lane's features */
    Stack critic; /* reads the same, then the joint action: [lanes][candidates] */
} Brain;

static inline bool brain_is(const Brain *brain, unsigned kinds) {
    return kinds >> brain->design.kind & 1;
}

/* Completes a brain whose design and cluster are filled. Refuses one that would be too large. */
Status brain_build(Brain *brain, Error *error);

/* Refuses a model of other counts, naming both. `path` may be NULL. */
Status brain_check_cluster(const Brain *brain, const char *path, const Model *model, Error *error);

/* What the networks read beside a state. */
typedef struct {
    const Model *model;
    FrameShape frame;
    const float *frames; /* [][frame.width] */
    Neighbourhoods neighbourhoods;
} Surroundings;

/* Leaves `frames` for the caller. */
Status surroundings_build(const Brain *brain, const Model *model, Arena *arena,
                          Surroundings *surroundings, Error *error);

static inline const float *frame_of(const Surroundings *surroundings, const State *state) {
    return surroundings->frames + (size_t)state->frame * surroundings->frame.width;
}

/* Writes `brain->homes` inputs. */
void write_home(const Brain *brain, const Surroundings *surroundings, const State *state,
                float *inputs);
