/* The scheduler of "Deep Q learning cloud task scheduling algorithm based on improved exploration
 * strategy". */
#include "learn/trainer.h"
#include "policy/brain_policy.h"

static Status check(const Setting *settings, Error *error) {
    return q_agent_check(q_settings_default(BRAIN_DQN), settings, error);
}

static Status train(const Training *training, PolicyFile **file, Curve *curve, Error *error) {
    return q_agent_train(q_settings_default(BRAIN_DQN), training, file, curve, error);
}

const Agent agent_dqn = {
    .name = "dqn",
    .summary = "the cloud paper's deep Q network, exploring by UCB and Boltzmann",
    .kind = POLICY_AGENT,
    .parallel = false,
    .check = check,
    .train = train,
    .load = brain_policy_load,
};
