#include "policy/brain.h"

#include <stdio.h>
#include <string.h>

#include "policy/graph_network.h"

const char *const BRAIN_NAMES[BRAIN_KINDS] = {
    [BRAIN_DQN] = "dqn",
    [BRAIN_GRU] = "gru-dqn",
    [BRAIN_LSTM] = "lstm-dqn",
    [BRAIN_GAT] = "gat-dqn",
    [BRAIN_WOLPERTINGER] = "wolpertinger",
};

#define COUNT(name, most)                                                                          \
    { #name, FIELD_INT, offsetof(Design, name), .min = 1, .max = (most) }

static const KindField DESIGN_FIELDS[] = {
    {FOR_ALL, COUNT(hidden, 1024)},
    {FOR_ALL, COUNT(layers, MAX_HIDDEN_LAYERS)},
    {FOR_RECURRENT, COUNT(memory, 512)},
    {FOR_GAT, COUNT(graph_width, 256)},
    {FOR_GAT, COUNT(graph_layers, MAX_GRAPH_LAYERS)},
    {FOR_WOLPERTINGER, COUNT(nearest, MAX_NEAREST)},
    {FOR_DEVICES, {"shared_weights", FIELD_BOOL, .offset = offsetof(Design, shared_weights)}},
};

int kind_fields(BrainKind kind, const KindField *all, int count, Field *fields) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (all[i].kinds >> kind & 1)
            fields[kept++] = all[i].field;
    return kept;
}

int design_fields(BrainKind kind, Field *fields) {
    return kind_fields(kind, DESIGN_FIELDS, COUNT_OF(DESIGN_FIELDS), fields);
}

Cluster cluster_of(const Model *model) {
    Cluster cluster = {.nodes = model->node_count,
                       .devices = model->device_count,
                       .local = model->candidate_count > model->node_count};
    for (int device = 0; device < model->device_count; device++)
        if (model->devices[device].lanes > cluster.lanes)
            cluster.lanes = model->devices[device].lanes;
    return cluster;
}

static const unsigned READERS[FEATURE_COUNT] = {
    [FEATURE_WORK] = FOR_ALL,
    [FEATURE_CPU_SHARE] = FOR_DQN,
    [FEATURE_DATA] = FOR_DEVICES,
    [FEATURE_TRANSFER] = FOR_DQN,
    [FEATURE_COMPUTE_WAIT] = FOR_DEVICES,
    [FEATURE_SEND_WAIT] = FOR_DEVICES,
    [FEATURE_SPEED] = FOR_DQN,
    [FEATURE_WAIT] = FOR_DQN,
    [FEATURE_BACKLOG] = 1 << BRAIN_LSTM,
};

static void shape_state(Brain *brain) {
    const Cluster *cluster = &brain->cluster;
    bool joint = brain_is(brain, FOR_WOLPERTINGER);
    /* A joint state ends each lane's features with whether it has a task. */
    brain->state = (StateShape){.slots = joint ? cluster->lanes : 1,
                                .features = joint,
                                .candidates = cluster->nodes + cluster->local};
    brain->feature_count = 0;
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (brain_is(brain, READERS[feature])) {
            brain->features[brain->feature_count++] = feature;
            brain->state.features +=
                feature_width(feature, cluster->nodes, brain->state.candidates);
        }
}

static void add_q_layers(Brain *brain) {
    const Design *design = &brain->design;
    Layout *layout = &brain->layout;
    int inputs = brain->homes + brain->state.features;
    for (int i = 0; brain_is(brain, FOR_GAT) && i < design->graph_layers; i++) {
        char name[BLOCK_NAME_SIZE];
        snprintf(name, sizeof name, "graph.%d", i);
        bool last = i + 1 == design->graph_layers;
        brain->graph[i] = attention_add(layout, name, i ? design->graph_width : VERTEX_FEATURES,
                                        design->graph_width, !last);
        inputs += last ? design->graph_width : 0;
    }
    bool per_lane = brain_is(brain, FOR_RECURRENT);
    if (per_lane) {
        brain->memory =
            recurrent_add(layout, "memory", design->kind == BRAIN_LSTM ? CELL_LSTM : CELL_GRU,
                          brain->cluster.nodes, design->memory, HISTORY_TICKS);
        inputs += design->memory;
    }
    brain->trunk = stack_add(layout, "trunk", inputs, design->hidden, design->layers, 0);
    brain->heads = heads_add(layout, "heads", per_lane ? brain->cluster.lanes : 1, design->hidden,
                             brain->state.candidates, per_lane);
}

static void add_actor_and_critic(Brain *brain) {
    const Design *design = &brain->design;
    const StateShape *state = &brain->state;
    int inputs = brain->cluster.nodes + brain->homes + state->slots * state->features;
    int actions = state->slots * state->candidates;
    brain->actor =
        stack_add(&brain->layout, "actor", inputs, design->hidden, design->layers, actions);
    brain->critic =
        stack_add(&brain->layout, "critic", inputs + actions, design->hidden, design->layers, 1);
}

Status brain_build(Brain *brain, Error *error) {
    enum { MAX_OUTPUTS = 1 << 20 };
    const Cluster *cluster = &brain->cluster;
    bool per_device = brain_is(brain, FOR_DEVICES);
    if (per_device && (double)cluster->lanes * (cluster->nodes + 1) > MAX_OUTPUTS)
        return error_input(error,
                           "%s has an output for each lane and candidate, and allows at most %d; "
                           "use ranker for a cluster this large",
                           BRAIN_NAMES[brain->design.kind], MAX_OUTPUTS);
    brain->weight_sets = per_device && !brain->design.shared_weights ? cluster->devices : 1;
    brain->homes = per_device && brain->design.shared_weights ? cluster->nodes : 0;
    brain->needs = per_device ? NEED_ALL : NEED_TIMES | NEED_HELD;
    brain->layout = (Layout){0};
    shape_state(brain);
    if (brain_is(brain, FOR_WOLPERTINGER))
        add_actor_and_critic(brain);
    else
        add_q_layers(brain);
    return STATUS_OK;
}

static void describe_cluster(const Cluster *cluster, Error *error) {
    error_append(error, "%d node%s", cluster->nodes, cluster->nodes == 1 ? "" : "s");
    if (cluster->devices > 1 || cluster->lanes > 1 || cluster->local)
        error_append(error, " and %d device%s of %d lane%s%s", cluster->devices,
                     cluster->devices == 1 ? "" : "s", cluster->lanes,
                     cluster->lanes == 1 ? "" : "s", cluster->local ? "" : " that cannot compute");
}

Status brain_check_cluster(const Brain *brain, const char *path, const Model *model, Error *error) {
    const Cluster *then = &brain->cluster, now = cluster_of(model);
    if (then->nodes == now.nodes && then->devices == now.devices && then->lanes == now.lanes &&
        then->local == now.local)
        return STATUS_OK;
    Status status = error_at(error, path, 0, "this %s policy is for a cluster of ",
                             BRAIN_NAMES[brain->design.kind]);
    describe_cluster(then, error);
    error_append(error, ", but this one has ");
    describe_cluster(&now, error);
    error_append(error, "; train a policy for it");
    return status;
}

Status surroundings_build(const Brain *brain, const Model *model, Arena *arena,
                          Surroundings *surroundings, Error *error) {
    *surroundings = (Surroundings){.model = model};
    if (brain_is(brain, FOR_DEVICES))
        surroundings->frame = frame_shape(model, brain_is(brain, FOR_GAT));
    if (!brain_is(brain, FOR_GAT))
        return STATUS_OK;
    return neighbourhoods_build(model, &surroundings->frame, brain->design.graph_layers, arena,
                                &surroundings->neighbourhoods, error);
}

void write_home(const Brain *brain, const Surroundings *surroundings, const State *state,
                float *inputs) {
    for (int node = 0; node < brain->homes; node++)
        inputs[node] = node == surroundings->model->devices[state->device].home;
}
