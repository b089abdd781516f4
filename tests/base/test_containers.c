/* Each container against a plain array, under seeded random operations. */
#include <math.h>
#include <stdlib.h>

#include "base/agenda.h"
#include "base/histogram.h"
#include "base/pair_map.h"
#include "base/random.h"
#include "base/sum_tree.h"
#include "support/check.h"

enum { ITEMS = 300, STEPS = 20000 };

TEST(an_agenda_gives_the_least_key) {
    static AgendaItem items[ITEMS];
    bool in[ITEMS] = {0};
    Agenda agenda = {0};
    Random random = random_stream(1, STREAM_POLICY, 0);
    for (int step = 0; step < STEPS; step++) {
        int i = random_below(&random, ITEMS);
        if ((in[i] = !in[i]))
            assert_true(agenda_add(&agenda, &items[i], step / 100.0 + random_below(&random, 9)));
        else
            agenda_remove(&agenda, &items[i]);
        double least = INFINITY;
        for (int j = 0; j < ITEMS; j++)
            least = in[j] ? fmin(least, items[j].key) : least;
        assert_between(agenda_least_key(&agenda), least, least);
    }
    agenda_free(&agenda);
}

TEST(an_agenda_keeps_equal_keys_in_the_order_added) {
    static AgendaItem items[ITEMS];
    Agenda agenda = {0};
    for (int i = 0; i < ITEMS; i++)
        assert_true(agenda_add(&agenda, &items[i], (i + 1) % 3));
    for (int key = 0; key < 3; key++)
        for (int i = (key + 2) % 3; i < ITEMS; i += 3)
            assert_ptr_equal(agenda_take(&agenda), &items[i]);
    agenda_free(&agenda);
}

TEST(a_pair_map_finds_what_it_holds) {
    bool in[ITEMS * 9] = {0};
    PairMap map = {0};
    Random random = random_stream(2, STREAM_POLICY, 0);
    for (int step = 0; step < 9 * STEPS; step++) {
        int i = random_below(&random, ITEMS * 9);
        assert_ptr_equal(pair_map_get(&map, i % 7, -i), in[i] ? &in[i] : NULL);
        if ((in[i] = !in[i]))
            assert_true(pair_map_add(&map, i % 7, -i, &in[i]));
        else
            pair_map_remove(&map, i % 7, -i);
    }
    pair_map_free(&map);
}

TEST(a_sum_tree_sums_the_keys_up_to_a_limit) {
    static SumNode nodes[ITEMS];
    bool in[ITEMS] = {0};
    SumNode *tree = NULL;
    Random random = random_stream(3, STREAM_POLICY, 0);
    for (int step = 0; step < STEPS; step++) {
        int i = random_below(&random, ITEMS), limit = random_below(&random, 50);
        if ((in[i] = !in[i]))
            sum_tree_add(&tree, &nodes[i], random_below(&random, 50), 1 + i % 3, step);
        else
            sum_tree_remove(&tree, &nodes[i]);
        double weight = 0, moment = 0, above = 0, next = -INFINITY;
        for (int j = 0; j < ITEMS; j++) {
            bool within = in[j] && nodes[j].key <= limit;
            weight += within * nodes[j].weight;
            moment += within * nodes[j].weight * nodes[j].key;
            above += (in[j] && !within) * nodes[j].weight;
            next = within ? fmax(next, nodes[j].key) : next;
        }
        assert_near(sum_tree_up_to(tree, limit).weight, weight, 0);
        assert_near(sum_tree_up_to(tree, limit).moment, moment, 0);
        assert_between(sum_tree_key_from_top(tree, above), next, next);
    }
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST(quantiles_are_within_one_percent) {
    static Histogram histogram;
    static double values[STEPS];
    Random random = random_stream(4, STREAM_POLICY, 0);
    for (int i = 0; i < STEPS; i++)
        histogram_add(&histogram, values[i] = exp(4 * random_normal(&random)));
    qsort(values, STEPS, sizeof *values, ascending);
    for (int rank = 1; rank <= STEPS; rank += 37)
        assert_near(histogram_quantile(&histogram, 1.0 * rank / STEPS), values[rank - 1],
                    0.01 * values[rank - 1]);
    assert_near(histogram_quantile(&histogram, 1), values[STEPS - 1], 0);
}

TEST(an_agenda_keeps_that_order_through_removals) {
    static AgendaItem items[ITEMS];
    int added[ITEMS] = {0}; /* the step, or 0 if it is not in */
    Agenda agenda = {0};
    Random random = random_stream(4, STREAM_POLICY, 0);
    for (int step = 1; step < STEPS; step++) {
        int i = random_below(&random, 6), first = -1;
        if ((added[i] = added[i] ? 0 : step))
            assert_true(agenda_add(&agenda, &items[i], random_below(&random, 3)));
        else
            agenda_remove(&agenda, &items[i]);
        for (int j = 0; j < 6; j++)
            if (added[j] && (first < 0 || items[j].key < items[first].key ||
                             (items[j].key == items[first].key && added[j] < added[first])))
                first = j;
        AgendaItem *taken = agenda_take(&agenda);
        assert_ptr_equal(taken, first < 0 ? NULL : &items[first]);
        assert_true(!taken || agenda_put_back(&agenda, taken));
    }
    agenda_free(&agenda);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_agenda_gives_the_least_key),
        cmocka_unit_test(an_agenda_keeps_equal_keys_in_the_order_added),
        cmocka_unit_test(a_pair_map_finds_what_it_holds),
        cmocka_unit_test(a_sum_tree_sums_the_keys_up_to_a_limit),
        cmocka_unit_test(quantiles_are_within_one_percent),
        cmocka_unit_test(an_agenda_keeps_that_order_through_removals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
