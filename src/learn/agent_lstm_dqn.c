/* The agent of Tang and Wong, "Deep Reinforcement Learning for Task Offloading in Mobile Edge
 * Computing Systems". */
#include "learn/trainer.h"
#include "policy/brain_policy.h"

static Status check(const Setting *settings, Error *error) {
    return q_agent_check(q_settings_default(BRAIN_LSTM), settings, error);
}

static Status train(const Training *training, PolicyFile **file, Curve *curve, Error *error) {
    return q_agent_train(q_settings_default(BRAIN_LSTM), training, file, curve, error);
}

const Agent agent_lstm_dqn = {
    .name = "lstm-dqn",
    .summary = "Tang and Wong's dueling double DQN with an LSTM, one on each device",
    .kind = POLICY_AGENT,
    .parallel = true,
    .check = check,
    .train = train,
    .load = brain_policy_load,
};
