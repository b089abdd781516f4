/* Exploration, the journal, and the search for near joint actions. */
#include <math.h>
#include <stdlib.h>

#include "learn/explore.h"
#include "learn/journal.h"
#include "policy/joint_network.h"
#include "support/check.h"

enum { DRAWS = 40000 };

static const float VALUES[] = {9, 1, 2, 0};
static const uint8_t FIRST_DOWN[] = {false, true, true, true};

/* With the same counts of earlier picks at every draw. */
static void assert_shares(Exploration exploration, const int64_t earlier[4], const double odds[4]) {
    Random random = random_stream(1, STREAM_LEARNER, 0);
    double shares[4] = {0}, total = odds[0] + odds[1] + odds[2] + odds[3];
    for (int draw = 0; draw < DRAWS; draw++) {
        int64_t picks[] = {earlier[0], earlier[1], earlier[2], earlier[3]};
        float scratch[4];
        int pick = explore(&exploration, VALUES, FIRST_DOWN, 4, picks, scratch, &random);
        assert_int_equal(picks[pick], earlier[pick] + 1);
        shares[pick] += 1.0 / DRAWS;
    }
    for (int i = 0; i < 4; i++)
        assert_near(shares[i], odds[i] / total, odds[i] > 0 ? 0.01 : 0);
}

static const int64_t PICKS[] = {0, 4, 90, 5}; /* so this is pick 100 */

TEST(epsilon_greedy_spreads_epsilon_over_the_allowed) {
    assert_shares((Exploration){EXPLORE_EPSILON_GREEDY, .epsilon = 0.3}, PICKS,
                  (double[]){0, 0.1, 0.8, 0.1});
}

TEST(boltzmann_samples_the_softmax_of_the_allowed) {
    assert_shares((Exploration){EXPLORE_BOLTZMANN, .temperature = 2}, PICKS,
                  (double[]){0, exp(0.5), exp(1), 1});
}

TEST(ucb_takes_the_greatest_value_with_its_bonus) {
    Exploration ucb = {EXPLORE_UCB, .ucb_weight = 2};
    assert_shares(ucb, PICKS, (double[]){0, 1, 0, 0}); /* 3.15, against 2.45 and 1.92 */
    assert_shares(ucb, (int64_t[]){0, 4, 90, 0}, (double[]){0, 0, 0, 1});
}

TEST(ucb_boltzmann_samples_the_softmax_of_values_with_their_bonus) {
    double odds[4] = {0};
    for (int i = 1; i < 4; i++)
        odds[i] = exp((VALUES[i] + 2 * sqrt(log(100) / (double)PICKS[i])) / 0.5);
    assert_shares((Exploration){EXPLORE_UCB_BOLTZMANN, .ucb_weight = 2, .temperature = 0.5}, PICKS,
                  odds);
}

typedef struct {
    Arena arena;
    Replay replay;
    Journal journal;
    State *state;
} Notebook;

static Notebook notebook_create(int slots) {
    Notebook book = {0};
    StateShape shape = {.slots = slots, .features = 1, .candidates = 3};
    book.replay = replay_create(shape, 4, &book.arena);
    book.journal = journal_create(2, &book.arena);
    book.state = arena_allocate(&book.arena, 1, state_size(shape));
    return book;
}

static void notebook_free(Notebook *book) {
    journal_free(&book->journal);
    arena_free(&book->arena);
}

/* The state's one feature stands for its value. */
static int place(Notebook *book, int chain, float value, int action) {
    book->state->features[0] = value;
    assert_true(journal_open(&book->journal, chain, &book->replay, book->state));
    return journal_expect(&book->journal, chain, 0, action);
}

static float target_at(const Notebook *book, int index) {
    const Transition *transition = replay_at(&book->replay, index);
    return td_target(transition, 0.9f, state_after(&book->replay, transition)->features[0]);
}

TEST(a_transition_waits_for_its_outcomes_and_its_own_chain) {
    Notebook book = notebook_create(2);
    int first = place(&book, 0, 1, 2), sibling = journal_expect(&book.journal, 0, 1, 0);
    int other = place(&book, 1, 5, 1);
    journal_reward(&book.journal, other, -7);
    journal_reward(&book.journal, first, -1);
    place(&book, 0, 10, 0);
    assert_int_equal(book.replay.added, 0);
    journal_reward(&book.journal, sibling, -2);
    assert_int_equal(book.replay.added, 1);
    assert_memory_equal(replay_at(&book.replay, 0)->action, ((int32_t[]){2, 0}), 8);
    assert_near(target_at(&book, 0), -3 + 0.9 * 10, 1e-5);
    place(&book, 1, 20, 0);
    assert_memory_equal(replay_at(&book.replay, 1)->action, ((int32_t[]){1, -1}), 8);
    assert_near(target_at(&book, 1), -7 + 0.9 * 20, 1e-5);
    notebook_free(&book);
}

TEST(a_cut_off_episode_bootstraps_from_its_last_state_and_not_the_next_start) {
    Notebook book = notebook_create(1);
    journal_reward(&book.journal, place(&book, 0, -10, 0), -1);
    journal_close(&book.journal);
    journal_reward(&book.journal, place(&book, 0, -77, 0), -1);
    assert_int_equal(book.replay.added, 1);
    assert_near(target_at(&book, 0), -10, 1e-5);
    notebook_free(&book);
}

TEST(a_full_replay_forgets_its_oldest_and_the_journal_reuses_its_room) {
    Notebook book = notebook_create(1);
    for (int i = 0; i <= 100; i++)
        journal_reward(&book.journal, place(&book, 0, 0, 0), (float)i);
    assert_int_equal(book.journal.count, 1);
    Batch batch = batch_create(200, &book.arena);
    Random random = random_stream(1, STREAM_LEARNER, 0);
    replay_sample(&book.replay, false, &random, &batch);
    unsigned seen = 0;
    for (int i = 0; i < batch.size; i++) {
        assert_between(batch.transitions[i]->reward, 96, 99);
        seen |= 1U << (int)(batch.transitions[i]->reward - 96);
    }
    assert_int_equal(seen, 15);
    notebook_free(&book);
}

TEST(a_node_that_is_down_is_never_the_best) {
    const float next[] = {-1, -4, -6};
    assert_int_equal(best_allowed(next, FIRST_DOWN, 3), 1);
    assert_int_equal(best_allowed(next, (uint8_t[]){0, 0, 0}, 3), -1);
    assert_int_equal(best_allowed((float[]){NAN, NAN, NAN}, FIRST_DOWN, 3), 1);
}

TEST(inputs_are_fed_by_their_saved_scale) {
    float queue = 8, wait = 6;
    scale_values(&(Scale){.mean = 4, .deviation = 2}, &queue, 1);
    scale_values(&(Scale){.unit = 3, .mean = 1, .deviation = 0.5}, &wait, 1);
    assert_near(queue, 2, 0);
    assert_near(wait, (log(3) - 1) / 0.5, 1e-5);
}

enum { LANES = 4, CANDIDATES = 5, JOINT = LANES * CANDIDATES };

static double distance_to(const float *proposal, const int32_t *action) {
    double sum = 0;
    for (int i = 0; i < JOINT; i++)
        sum += pow(proposal[i] - (double)(action[i / CANDIDATES] == i % CANDIDATES), 2);
    return sum;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST(the_nearest_joint_actions_are_those_of_an_exhaustive_search) {
    const StateShape shape = {.slots = LANES, .candidates = CANDIDATES};
    Arena arena = {0};
    State *seen = arena_allocate(&arena, 1, state_size(shape));
    uint8_t *allowed = state_allowed(seen, shape, 0);
    Random random = random_stream(2, STREAM_LEARNER, 0);
    for (int trial = 0; trial < 200; trial++) {
        float proposal[JOINT];
        bool busy[LANES] = {false};
        for (int i = 0; i < JOINT; i++) {
            allowed[i] = random_uniform(&random) < (trial % 2 ? 0.3 : 0.9);
            proposal[i] = allowed[i] ? (float)random_uniform(&random) : 0;
            busy[i / CANDIDATES] |= allowed[i];
        }
        double all[6 * 6 * 6 * 6];
        int count = 0;
        for (int code = 0; code < COUNT_OF(all); code++) {
            int32_t action[LANES];
            bool valid = true;
            for (int lane = 0, rest = code; lane < LANES; lane++, rest /= 6) {
                action[lane] = rest % 6 - 1;
                valid &= action[lane] < 0 ? !busy[lane] : allowed[lane * CANDIDATES + action[lane]];
            }
            if (valid)
                all[count++] = distance_to(proposal, action);
        }
        qsort(all, count, sizeof *all, compare_doubles);
        int32_t options[12][LANES], spare[12][LANES];
        int found = joint_nearest(shape, seen, proposal, 12, *options, *spare);
        assert_int_equal(found, count < 12 ? count : 12);
        for (int i = 0; i < found; i++)
            assert_near(distance_to(proposal, options[i]), all[i], 1e-5);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(epsilon_greedy_spreads_epsilon_over_the_allowed),
        cmocka_unit_test(boltzmann_samples_the_softmax_of_the_allowed),
        cmocka_unit_test(ucb_takes_the_greatest_value_with_its_bonus),
        cmocka_unit_test(ucb_boltzmann_samples_the_softmax_of_values_with_their_bonus),
        cmocka_unit_test(a_transition_waits_for_its_outcomes_and_its_own_chain),
        cmocka_unit_test(a_cut_off_episode_bootstraps_from_its_last_state_and_not_the_next_start),
        cmocka_unit_test(a_full_replay_forgets_its_oldest_and_the_journal_reuses_its_room),
        cmocka_unit_test(a_node_that_is_down_is_never_the_best),
        cmocka_unit_test(inputs_are_fed_by_their_saved_scale),
        cmocka_unit_test(the_nearest_joint_actions_are_those_of_an_exhaustive_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
