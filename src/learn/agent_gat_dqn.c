/* The scheduler of "A Graph Attention Mechanism-Based Multiagent Reinforcement-Learning Method for
 * Task Scheduling in Edge Computing". */
#include "learn/trainer.h"
#include "policy/brain_policy.h"

static Status check(const Setting *settings, Error *error) {
    return q_agent_check(q_settings_default(BRAIN_GAT), settings, error);
}

static Status train(const Training *training, PolicyFile **file, Curve *curve, Error *error) {
    return q_agent_train(q_settings_default(BRAIN_GAT), training, file, curve, error);
}

const Agent agent_gat_dqn = {
    .name = "gat-dqn",
    .summary = "the edge paper's graph attention and GRU agents, a pair on each device",
    .kind = POLICY_AGENT,
    .parallel = true,
    .check = check,
    .train = train,
    .load = brain_policy_load,
};
