/* Each layer is checked against its formula, written out plainly in double precision: outputs
 * directly, and gradients by finite differences of that formula. */
#include <math.h>
#include <string.h>

#include "nn/activation.h"
#include "nn/attention.h"
#include "nn/heads.h"
#include "nn/optimizer.h"
#include "nn/recurrent.h"
#include "support/check.h"

enum { ROWS = 7, MOST = 64 };

typedef struct Bench Bench;

/* Writes the outputs of one row. */
typedef void Formula(const Bench *bench, const double *parameters, int row, double *output);

/* The input is laid out as one more block of parameters, so one check covers both gradients. The
 * loss is the sum of each output times a random `pull`. */
struct Bench {
    Arena arena;
    Layout layout;
    Random random;
    const void *layer;
    size_t input;
    int inputs, rows, outputs;
    float *parameters, *pull;
    Backward backward;
};

static float *random_matrix(Bench *bench, int rows, int width) {
    float *matrix = ARENA_NEW(&bench->arena, float, (size_t)rows *padded(width) + 1);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < width; j++)
            matrix[i * padded(width) + j] = (float)random_normal(&bench->random);
    return matrix;
}

static void prepare(Bench *bench, const void *layer, int input_rows, int inputs, int rows,
                    int outputs) {
    Layout *layout = &bench->layout;
    bench->input =
        layout_add(layout, "test", "input", (Block){.rows = input_rows, 1, .width = inputs});
    for (int i = 0; i < layout->count; i++)
        layout->blocks[i].spread = 0.7f;
    bench->random = random_stream(3, STREAM_LEARNER, 0);
    bench->layer = layer;
    bench->inputs = inputs;
    bench->rows = rows;
    bench->outputs = outputs;
    bench->parameters = ARENA_NEW(&bench->arena, float, layout->size);
    layout_initialize(layout, bench->parameters, &bench->random);
    bench->pull = random_matrix(bench, rows, outputs);
    bench->backward = (Backward){bench->parameters, ARENA_NEW(&bench->arena, float, layout->size),
                                 ARENA_NEW(&bench->arena, float, layout->scratch)};
}

static void pull_into(const Bench *bench, float *delta, int columns) {
    for (int i = 0; i < bench->rows; i++)
        memcpy(delta + i * columns, bench->pull + i * padded(bench->outputs),
               bench->outputs * sizeof(float));
}

static double loss_of(const Bench *bench, Formula *formula, const double *parameters) {
    double loss = 0, output[MOST];
    for (int i = 0; i < bench->rows; i++) {
        formula(bench, parameters, i, output);
        for (int j = 0; j < bench->outputs; j++)
            loss += output[j] * bench->pull[i * padded(bench->outputs) + j];
    }
    return loss;
}

/* Checks the first `count` entries of the gradient; padding must have none. */
static void check_against(Bench *bench, Formula *formula, const float *actual, int columns,
                          size_t count) {
    double *parameters = ARENA_NEW(&bench->arena, double, bench->layout.size), output[MOST];
    for (size_t k = 0; k < bench->layout.size; k++)
        parameters[k] = bench->parameters[k];
    for (int i = 0; i < bench->rows; i++) {
        formula(bench, parameters, i, output);
        for (int j = 0; j < bench->outputs; j++)
            assert_near(actual[i * columns + j], output[j], 2e-5);
    }
    const double step = 1e-6;
    int large = 0;
    for (size_t k = 0; k < count; k++) {
        parameters[k] += step;
        double above = loss_of(bench, formula, parameters);
        parameters[k] -= 2 * step;
        double slope = (above - loss_of(bench, formula, parameters)) / (2 * step);
        parameters[k] += step;
        assert_near(bench->backward.gradient[k], slope, 1e-4 * (1 + fabs(slope)));
        if (bench->parameters[k] == 0)
            assert_true(bench->backward.gradient[k] == 0);
        large += fabs(slope) > 0.01;
    }
    assert_true(large > 30);
    arena_free(&bench->arena);
}

static const double *input_row(const Bench *bench, const double *parameters, int row) {
    return parameters + bench->input + (size_t)row * padded(bench->inputs);
}

static double affine(const Dense *layer, const double *parameters, const double *input, int group,
                     int unit) {
    int column = group * padded(layer->outputs) + unit;
    double sum = layer->no_bias ? 0 : parameters[layer->bias + column];
    for (int k = 0; k < layer->inputs; k++)
        sum += input[k] * parameters[layer->weights + (size_t)k * layer->columns + column];
    return sum;
}

static void stack_formula(const Bench *bench, const double *parameters, int row, double *output) {
    const Stack *stack = bench->layer;
    double input[MOST];
    memcpy(output, input_row(bench, parameters, row), bench->inputs * sizeof(double));
    for (int l = 0; l < stack->count; l++) {
        memcpy(input, output, stack->layers[l].inputs * sizeof(double));
        for (int j = 0; j < stack->layers[l].outputs; j++) {
            double sum = affine(&stack->layers[l], parameters, input, 0, j);
            output[j] = l + 1 < stack->count ? fmax(sum, 0) : sum;
        }
    }
}

TEST(dense_layers_match_their_formula_and_its_finite_differences) {
    Bench bench = {0};
    Stack stack = stack_add(&bench.layout, "stack", 5, 19, 2, 3);
    prepare(&bench, &stack, ROWS, 5, ROWS, 3);
    StackTape tape = stack_tape(&stack, ROWS, &bench.arena);
    tape.value[0] = bench.parameters + bench.input;
    tape.delta[0] = bench.backward.gradient + bench.input;
    const float *output = stack_forward(&stack, bench.parameters, &tape, ROWS);
    pull_into(&bench, tape.delta[3], padded(3));
    stack_backward(&stack, &bench.backward, &tape, ROWS, true);
    check_against(&bench, stack_formula, output, padded(3), bench.layout.size);
}

static const int HEAD_OF_ROW[ROWS] = {2, 2, 2, 0, 1, 1, 0};

static void dueling_formula(const Bench *bench, const double *parameters, int row, double *output) {
    const Heads *heads = bench->layer;
    Dense layer = dense_copy(&heads->layer, HEAD_OF_ROW[row]);
    double input[MOST] = {0}, mean = 0;
    for (int k = 0; k < bench->inputs; k++)
        input[k] = fmax(input_row(bench, parameters, row)[k], 0);
    for (int j = 0; j < heads->actions; j++)
        mean += affine(&layer, parameters, input, 0, j) / heads->actions;
    for (int j = 0; j < heads->actions; j++)
        output[j] = affine(&layer, parameters, input, 0, heads->actions) +
                    affine(&layer, parameters, input, 0, j) - mean;
}

TEST(dueling_heads_match_their_formula_and_its_finite_differences) {
    Bench bench = {0};
    Heads heads = heads_add(&bench.layout, "heads", 3, 8, 8, true);
    prepare(&bench, &heads, ROWS, 8, ROWS, 8);
    float input[ROWS * 8], values[ROWS * 16], delta[ROWS * 16] = {0};
    for (int k = 0; k < ROWS * 8; k++)
        input[k] = fmaxf(bench.parameters[bench.input + k], 0);
    heads_forward(&heads, bench.parameters, input, HEAD_OF_ROW, ROWS, values);
    pull_into(&bench, delta, 16);
    heads_backward(&heads, &bench.backward, input, HEAD_OF_ROW, ROWS, delta,
                   bench.backward.gradient + bench.input);
    check_against(&bench, dueling_formula, values, 16, bench.layout.size);
}

static double logistic(double x) {
    return 1 / (1 + exp(-x));
}

static void recurrent_formula(const Bench *bench, const double *parameters, int row, double *h) {
    const Recurrent *layer = bench->layer;
    double before[MOST], c[MOST] = {0};
    memset(h, 0, MOST * sizeof *h);
    for (int t = 0; t < layer->steps; t++) {
        memcpy(before, h, sizeof before);
        for (int j = 0; j < layer->units; j++) {
            double x[4] = {0}, s[4] = {0};
            for (int g = 0; g < layer->input.groups; g++) {
                x[g] = affine(&layer->input, parameters,
                              input_row(bench, parameters, t * ROWS + row), g, j);
                s[g] = affine(&layer->state, parameters, before, g, j);
            }
            double first = logistic(x[0] + s[0]), second = logistic(x[1] + s[1]);
            if (layer->cell == CELL_GRU) {
                h[j] = (1 - second) * tanh(x[2] + first * s[2]) + second * before[j];
            } else {
                c[j] = second * c[j] + first * tanh(x[2] + s[2]);
                h[j] = logistic(x[3] + s[3]) * tanh(c[j]);
            }
        }
    }
}

static void check_recurrent(Cell cell) {
    enum { STEPS = 4, INPUTS = 3, UNITS = 10 };
    Bench bench = {0};
    Recurrent layer = recurrent_add(&bench.layout, "memory", cell, INPUTS, UNITS, STEPS);
    prepare(&bench, &layer, STEPS * ROWS, INPUTS, ROWS, UNITS);
    RecurrentTape tape = recurrent_tape(&layer, ROWS, &bench.arena);
    tape.input = bench.parameters + bench.input;
    recurrent_forward(&layer, bench.parameters, &tape, 2); /* a used tape must serve as well */
    const float *output = recurrent_forward(&layer, bench.parameters, &tape, ROWS);
    pull_into(&bench, tape.delta, padded(UNITS));
    recurrent_backward(&layer, &bench.backward, &tape, ROWS);
    check_against(&bench, recurrent_formula, output, padded(UNITS), bench.input);
}

TEST(gru_matches_its_formula_and_its_finite_differences) {
    check_recurrent(CELL_GRU);
}

TEST(lstm_matches_its_formula_and_its_finite_differences) {
    check_recurrent(CELL_LSTM);
}

static const Graph GRAPH = {.vertices = 6,
                            .targets = 4,
                            .first_edge = (const int[]){0, 2, 7, 8, 11},
                            .neighbour = (const int[]){0, 1, 1, 0, 3, 4, 5, 2, 3, 1, 5},
                            .link = (const float[]){0, 0, 0.9f, 0.1f, 0,    0, 0.1f, 0.9f,
                                                    1, 0, 0.3f, 0.6f, 1,    1, 0,    0,
                                                    0, 0, 0.2f, 0.8f, 0.5f, 0}};

static void attention_formula(const Bench *bench, const double *parameters, int i, double *output) {
    const Attention *layer = bench->layer;
    double z[6][MOST], total = 0;
    for (int v = 0; v < GRAPH.vertices; v++)
        for (int k = 0; k < bench->outputs; k++)
            z[v][k] = affine(&layer->project, parameters, input_row(bench, parameters, v), 0, k);
    memset(output, 0, MOST * sizeof *output);
    for (int e = GRAPH.first_edge[i]; e < GRAPH.first_edge[i + 1]; e++) {
        const double *other = z[GRAPH.neighbour[e]];
        double score = affine(&layer->score, parameters, z[i], 0, 0) +
                       affine(&layer->score, parameters, other, 0, 1) +
                       parameters[layer->link] * GRAPH.link[2 * e] +
                       parameters[layer->link + 1] * GRAPH.link[2 * e + 1];
        double weight = exp(score > 0 ? score : 0.2 * score);
        total += weight;
        for (int k = 0; k < bench->outputs; k++)
            output[k] += weight * other[k];
    }
    for (int k = 0; k < bench->outputs; k++)
        output[k] = layer->elu && output[k] < 0 ? expm1(output[k] / total) : output[k] / total;
}

TEST(graph_attention_matches_its_formula_and_its_finite_differences) {
    for (int elu = 0; elu < 2; elu++) {
        Bench bench = {0};
        Attention layer = attention_add(&bench.layout, "graph", 3, 11, elu);
        prepare(&bench, &layer, GRAPH.vertices, 3, GRAPH.targets, 11);
        AttentionTape tape = attention_tape(&layer, GRAPH.vertices, 11, &bench.arena);
        const float *input = bench.parameters + bench.input;
        const float *output = attention_forward(&layer, bench.parameters, &GRAPH, input, &tape);
        pull_into(&bench, tape.delta, padded(11));
        attention_backward(&layer, &bench.backward, &GRAPH, input, &tape,
                           bench.backward.gradient + bench.input);
        check_against(&bench, attention_formula, output, padded(11), bench.layout.size);
    }
}

static void check_products(void (*multiply)(const Product *)) {
    enum { DEPTH = 5 };
    Bench bench = {.random = random_stream(1, STREAM_LEARNER, 0)};
    for (int rows = 1; rows <= 11; rows++)
        for (int columns = 8; columns <= 104; columns += 8) {
            float *left = random_matrix(&bench, rows, DEPTH);
            float *right = random_matrix(&bench, DEPTH, columns);
            float *bias = random_matrix(&bench, 1, columns);
            float *result = random_matrix(&bench, rows, columns);
            multiply(&(Product){rows, DEPTH, columns, left, padded(DEPTH), 1, right, .bias = bias,
                                .result = result});
            for (int i = 0; i < rows; i++)
                for (int j = 0; j < columns; j++) {
                    double sum = bias[j];
                    for (int k = 0; k < DEPTH; k++)
                        sum += (double)left[i * padded(DEPTH) + k] * right[k * columns + j];
                    assert_near(result[i * columns + j], sum, 1e-5);
                }
        }
    arena_free(&bench.arena);
}

TEST(a_product_of_any_shape_is_the_sum_of_its_terms) {
    check_products(matrix_product);
    check_products(matrix_product_baseline);
}

TEST(fast_functions_stay_close_to_the_library_ones) {
    for (int i = -7900; i <= 7900; i++) {
        float x = (float)i / 100;
        assert_near(fast_exp(x) / exp((double)x), 1, 1e-5);
        assert_near(fast_tanh(x), tanh((double)x), 3e-6);
        assert_near(fast_log(expf(fabsf(x))), fabsf(x), 1e-5);
    }
    assert_near(sigmoid(1e30f), 1, 1e-9);
    assert_near(sigmoid(-1e30f), 0, 1e-9);
}

TEST(optimizers_take_the_steps_that_their_formulas_give) {
    for (OptimizerKind kind = OPTIMIZER_ADAM; kind <= OPTIMIZER_RMSPROP; kind++) {
        float parameter = 1, mean = 0, square = 0;
        Optimizer optimizer = {.kind = kind, .size = 1, .mean = &mean, .square = &square};
        double expected = 1, m = 0, v = 0;
        for (int t = 1; t <= 20; t++) {
            double g = sin(t), keep = kind == OPTIMIZER_ADAM ? 0.999 : 0.9;
            m = 0.9 * m + 0.1 * g;
            v = keep * v + (1 - keep) * g * g;
            expected -= kind == OPTIMIZER_ADAM
                            ? 0.01 * m / (1 - pow(0.9, t)) / sqrt(v / (1 - pow(keep, t)))
                            : 0.01 * g / sqrt(v);
            float gradient = (float)g;
            optimizer_step(&optimizer, 0.01, &parameter, &gradient);
            assert_near(parameter, expected, 1e-6);
            assert_true(gradient == 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_layers_match_their_formula_and_its_finite_differences),
        cmocka_unit_test(dueling_heads_match_their_formula_and_its_finite_differences),
        cmocka_unit_test(gru_matches_its_formula_and_its_finite_differences),
        cmocka_unit_test(lstm_matches_its_formula_and_its_finite_differences),
        cmocka_unit_test(graph_attention_matches_its_formula_and_its_finite_differences),
        cmocka_unit_test(a_product_of_any_shape_is_the_sum_of_its_terms),
        cmocka_unit_test(fast_functions_stay_close_to_the_library_ones),
        cmocka_unit_test(optimizers_take_the_steps_that_their_formulas_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
