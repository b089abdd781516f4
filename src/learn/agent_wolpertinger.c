/* The agent of Dulac-Arnold et al., "Deep Reinforcement Learning in Large Discrete Action Spaces".
 */
#include "learn/trainer.h"
#include "policy/brain_policy.h"

static Status check(const Setting *settings, Error *error) {
    return q_agent_check(q_settings_default(BRAIN_WOLPERTINGER), settings, error);
}

static Status train(const Training *training, PolicyFile **file, Curve *curve, Error *error) {
    return q_agent_train(q_settings_default(BRAIN_WOLPERTINGER), training, file, curve, error);
}

const Agent agent_wolpertinger = {
    .name = "wolpertinger",
    .summary = "an actor and a critic on each device, placing all its lanes' tasks at once",
    .kind = POLICY_AGENT,
    .parallel = true,
    .check = check,
    .train = train,
    .load = brain_policy_load,
};
