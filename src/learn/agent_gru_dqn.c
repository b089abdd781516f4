/* The scheduling agent of gat-dqn alone. */
#include "learn/trainer.h"
#include "policy/brain_policy.h"

static Status check(const Setting *settings, Error *error) {
    return q_agent_check(q_settings_default(BRAIN_GRU), settings, error);
}

static Status train(const Training *training, PolicyFile **file, Curve *curve, Error *error) {
    return q_agent_train(q_settings_default(BRAIN_GRU), training, file, curve, error);
}

const Agent agent_gru_dqn = {
    .name = "gru-dqn",
    .summary = "gat-dqn without its graph agent",
    .kind = POLICY_AGENT,
    .parallel = true,
    .check = check,
    .train = train,
    .load = brain_policy_load,
};
