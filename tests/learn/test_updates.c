/* Whole updates: their targets, and their gradients against finite differences of their losses. */
#include <math.h>
#include <string.h>

#include "learn/trainer.h"
#include "support/check.h"
#include "support/scenario.h"

typedef struct {
    const Scenario *scenario;
    Training training;
    Trainer trainer;
    Learner *learner;
    Desk *desk;
} Midway;

/* A small training, stopped with a batch on its desk. */
static void train_briefly(Midway *run, BrainKind kind, bool shared) {
    Error error;
    run->scenario = scenario_named("edge", "devices.device.count=5", "devices.device.lanes=2",
                                   "nodes.edge.count=4", "workload.duration=3 s", NULL);
    run->training = (Training){.scenarios = &run->scenario, .scenario_count = 1, .seed = 1};
    QSettings settings = q_settings_default(kind);
    settings.design.hidden = 12;
    settings.design.shared_weights = shared;
    settings.episodes = 3;
    settings.warm_up = settings.validations = 0;
    settings.batch_size = 9;
    assert_ok(trainer_begin(&run->trainer, settings, &run->training, &error));
    assert_ok(trainer_run(&run->trainer, &error));
    run->trainer.surroundings.frames = run->trainer.frames;
    run->learner = run->trainer.learners;
    run->desk = run->trainer.desks;
    learner_update(run->learner, run->desk, 0);
    run->trainer.settings.double_q = false; /* its targets jump with the online weights */
}

static void finish(Midway *run) {
    trainer_free(&run->trainer);
    scenario_free((Scenario *)run->scenario);
}

typedef double Loss(Midway *run);

static double q_loss(Midway *run) {
    run->learner->lessons = (Lessons){0};
    q_gradient(run->learner, run->desk);
    return run->learner->lessons.loss;
}

static double graph_loss(Midway *run) {
    run->learner->lessons = (Lessons){0};
    graph_gradient(run->learner, run->desk);
    return run->learner->lessons.graph_loss;
}

static double critic_loss(Midway *run) {
    run->learner->lessons = (Lessons){0};
    wolpertinger_gradient(run->learner, run->desk);
    return run->learner->lessons.loss;
}

/* The tapes are left with the actor's scores, and the critic's values of its proposals. */
static double actor_loss(Midway *run) {
    wolpertinger_gradient(run->learner, run->desk);
    const Brain *brain = &run->trainer.brain;
    const JointTape *tape = &run->desk->joint;
    const int rows = run->trainer.settings.batch_size, last = brain->actor.count;
    double loss = 0;
    for (ptrdiff_t i = 0; i < rows; i++)
        loss -= tape->critic.value[last][i * VECTOR_WIDTH];
    for (int i = 0; i < rows * brain->actor.layers[last - 1].columns; i++)
        loss += 1e-4 * pow(tape->actor.value[last][i], 2);
    return loss / rows;
}

/* Moves each block whose name has `prefix` along its own gradient, whose length is then the slope.
 */
static void check_slopes(Midway *run, Loss *loss, const char *prefix) {
    const Layout *layout = &run->trainer.brain.layout;
    Arena arena = {0};
    float *gradient = ARENA_NEW(&arena, float, layout->size), *weights = run->learner->weights;
    float *start = memcpy(ARENA_NEW(&arena, float, layout->size), weights, layout->size * 4);
    memset(run->desk->gradient, 0, layout->size * sizeof(float));
    double scale = fabs(loss(run));
    memcpy(gradient, run->desk->gradient, layout->size * sizeof(float));
    int checked = 0;
    for (int b = 0; b < layout->count; b++) {
        size_t first = layout->blocks[b].offset;
        size_t end = b + 1 < layout->count ? layout->blocks[b + 1].offset : layout->size;
        if (strncmp(layout->blocks[b].name, prefix, strlen(prefix)) != 0)
            continue;
        const double step = 5e-4;
        double length = 0, slope = 0;
        for (size_t k = first; k < end; k++)
            length = hypot(length, gradient[k]);
        assert_true(length > 0);
        for (int sign = -1; sign <= 1; sign += 2) {
            for (size_t k = first; k < end; k++)
                weights[k] = (float)(start[k] + sign * step * gradient[k] / length);
            slope += sign * loss(run) / (2 * step);
        }
        memcpy(weights, start, layout->size * sizeof(float));
        assert_near(slope, length, 0.03 * length + 1e-3 * scale);
        checked++;
    }
    assert_true(checked >= 2);
    arena_free(&arena);
}

TEST(q_gradients_are_the_slopes_of_the_loss) {
    for (BrainKind kind = BRAIN_DQN; kind <= BRAIN_GAT; kind++) {
        Midway run;
        train_briefly(&run, kind, kind == BRAIN_GAT);
        check_slopes(&run, q_loss, "trunk");
        check_slopes(&run, q_loss, "heads");
        if (kind != BRAIN_DQN)
            check_slopes(&run, q_loss, "memory");
        if (kind == BRAIN_GAT)
            check_slopes(&run, graph_loss, "graph");
        finish(&run);
    }
}

TEST(wolpertinger_gradients_are_the_slopes_of_its_losses) {
    Midway run;
    train_briefly(&run, BRAIN_WOLPERTINGER, false);
    check_slopes(&run, critic_loss, "critic");
    check_slopes(&run, actor_loss, "actor");
    finish(&run);
}

TEST(the_scheduler_sends_no_gradient_to_the_graph_agent) {
    Midway run;
    train_briefly(&run, BRAIN_GAT, false);
    assert_true(q_loss(&run) > 0);
    for (size_t k = 0; k < run.trainer.brain.memory.input.weights; k++)
        assert_true(run.desk->gradient[k] == 0);
    finish(&run);
}

TEST(a_batch_of_several_devices_gives_each_its_own_features) {
    Midway run;
    train_briefly(&run, BRAIN_GAT, true);
    const Brain *brain = &run.trainer.brain;
    const Batch *batch = &run.desk->batches[REPLAY_STEPS];
    float together[9][VECTOR_WIDTH];
    memcpy(together,
           graph_forward(brain, run.learner->weights, &run.trainer.surroundings, batch->before, 9,
                         &run.desk->q.graph),
           sizeof together);
    int others = 0;
    for (int i = 0; i < 9; i++) {
        const float *alone = graph_forward(brain, run.learner->weights, &run.trainer.surroundings,
                                           batch->before + i, 1, &run.desk->q.graph);
        for (int k = 0; k < VECTOR_WIDTH; k++)
            assert_near(together[i][k], alone[k], 1e-6);
        others += batch->before[i]->device != batch->before[0]->device;
    }
    assert_true(others > 0);
    finish(&run);
}

static void give_constant_values(const Brain *brain, float *weights, const float values[5]) {
    memset(weights, 0, brain->layout.size * sizeof *weights);
    memcpy(weights + brain->heads.layer.bias, values, 5 * sizeof *values);
}

TEST(a_target_leaves_out_a_node_that_is_down) {
    Midway run;
    train_briefly(&run, BRAIN_DQN, false);
    const Brain *brain = &run.trainer.brain;
    const Batch *batch = &run.desk->batches[REPLAY_TASKS];
    Transition *transition = (Transition *)batch->transitions[0];
    *transition = (Transition){.reward = -1};
    state_allowed(batch->after[0], brain->state, 0)[0] = false;
    run.trainer.settings.discount = 0.9;
    give_constant_values(brain, run.learner->target, (float[]){-1, -4, -6, -9, -9});
    give_constant_values(brain, run.learner->weights, (float[]){5, 1, 2, 0, 0});
    q_gradient(run.learner, run.desk);
    assert_near(run.desk->targets[0], -4.6, 1e-5);

    run.trainer.settings.double_q = true; /* the online network picks, and the target one values */
    q_gradient(run.learner, run.desk);
    assert_near(run.desk->targets[0], -1 + 0.9 * -6, 1e-5);
    finish(&run);
}

TEST(the_target_copy_takes_every_layer_on_time) {
    Midway run;
    train_briefly(&run, BRAIN_LSTM, false);
    size_t bytes = run.trainer.brain.layout.size * sizeof(float);
    run.trainer.settings.target_every = (int)run.learner->optimizer.steps + 2;
    learner_update(run.learner, run.desk, 0.01);
    assert_memory_not_equal(run.learner->target, run.learner->weights, bytes);
    learner_update(run.learner, run.desk, 0.01);
    assert_memory_equal(run.learner->target, run.learner->weights, bytes);
    finish(&run);
}

static void count_outcome(void *context, int64_t episode, const Outcome *outcome) {
    (void)episode, (void)outcome;
    ++*(int64_t *)context;
}

TEST(every_placement_is_learned_from_whatever_the_scenario) {
    const char *frequent_outages =
        "outages.events=[{nodes: all, time_between_failures: 1 s, time_to_repair: 0.2 s}]";
    const char *const examples[] = {"outages", "wide-tasks",    "random-waypoint", "cloud-tier",
                                    "energy",  "stale-reports", "unlike-devices"};
    for (int i = 0; i < COUNT_OF(examples); i++)
        for (BrainKind kind = 0; kind <= BRAIN_WOLPERTINGER; kind++) {
            Error error;
            const Scenario *scenario =
                scenario_named(text_of(SOURCE_DIR "/examples/%s.yaml", examples[i]),
                               i ? NULL : frequent_outages, NULL);
            int64_t ended = 0;
            Training training = {&scenario, 1, .watch = count_outcome, .watch_context = &ended};
            QSettings settings = q_settings_default(kind);
            settings.decisions = settings.episode_tasks = 600;
            settings.warm_up = settings.validations = 1;
            settings.batch_size = 2;
            Trainer trainer;
            assert_ok(trainer_begin(&trainer, settings, &training, &error));
            assert_ok(trainer_run(&trainer, &error));
            int64_t placements = 0;
            for (int set = 0; set < trainer.brain.weight_sets; set++) {
                const Replay *joint = &trainer.learners[set].replays[REPLAY_STEPS];
                placements += trainer.learners[set].replays[REPLAY_TASKS].added;
                for (int k = 0; k < replay_count(joint); k++)
                    for (int lane = 0; lane < joint->shape.slots; lane++)
                        placements += replay_at(joint, k)->action[lane] >= 0;
            }
            assert_int_equal(placements, trainer.standing.decisions);
            assert_true(placements > (i == 0 ? ended : 0)); /* outages send tasks back */
            trainer_free(&trainer);
            scenario_free((Scenario *)scenario);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(q_gradients_are_the_slopes_of_the_loss),
        cmocka_unit_test(wolpertinger_gradients_are_the_slopes_of_its_losses),
        cmocka_unit_test(the_scheduler_sends_no_gradient_to_the_graph_agent),
        cmocka_unit_test(a_batch_of_several_devices_gives_each_its_own_features),
        cmocka_unit_test(a_target_leaves_out_a_node_that_is_down),
        cmocka_unit_test(the_target_copy_takes_every_layer_on_time),
        cmocka_unit_test(every_placement_is_learned_from_whatever_the_scenario),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
