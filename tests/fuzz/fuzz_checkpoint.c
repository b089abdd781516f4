/* Checkpoints. The training goes on from each until it first reports progress, in the working
 * folder. */
#include "fuzz_policy_file.h"

static void stop_at_once(void *stop, const char *activity, double fraction) {
    (void)activity, (void)fraction;
    *(atomic_int *)stop = 1;
}

static void resume(const Agent *agent, const char *checkpoint) {
    atomic_int stop = 0;
    Control control = {.threads = 1, .stop = &stop, .progress = stop_at_once, .context = &stop};
    const Scenario *scenario = fuzz_kept_scenario(agent);
    Training training = {.scenarios = &scenario,
                         .scenario_count = 1,
                         .holdout = 0.4,
                         .seed = 1,
                         .checkpoint = checkpoint,
                         .resume = true,
                         .control = &control};
    PolicyFile *trained = NULL;
    Curve curve = {0};
    Error error;
    if (agent_train(agent, &training, &trained, &curve, &error) == STATUS_OK)
        policy_file_free(trained);
    free(curve.values);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    PolicyFile *file;
    if (policy_file_read(fuzz_sealed_file(data, size), &file, &error) != STATUS_OK)
        return 0;
    const Agent *agent = agent_find(file->agent);
    if (agent && policy_file_write(file, "checkpoint", &error) == STATUS_OK)
        resume(agent, "checkpoint");
    policy_file_free(file);
    return 0;
}
