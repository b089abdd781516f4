#include "policy/joint_network.h"

#include <string.h>

#include "nn/activation.h"

static size_t actions_of(StateShape shape) {
    return (size_t)shape.slots * shape.candidates;
}

JointTape joint_tape(const Brain *brain, int rows, Arena *arena) {
    size_t each = (size_t)brain->design.nearest * brain->state.slots;
    return (JointTape){.actor = stack_tape(&brain->actor, rows, arena),
                       .critic = stack_tape(&brain->critic, rows * brain->design.nearest, arena),
                       .proposal = ARENA_NEW(arena, float, rows *actions_of(brain->state)),
                       .options = ARENA_NEW(arena, int32_t, rows * each),
                       .first = ARENA_NEW(arena, int, rows + 1),
                       .spare = ARENA_NEW(arena, int32_t, each)};
}

static float *input_row(const Stack *stack, const StackTape *tape, ptrdiff_t row) {
    return tape->value[0] + row * padded(stack->layers[0].inputs);
}

void joint_read_states(const Brain *brain, const Surroundings *surroundings,
                       const State *const *states, int rows, const JointTape *tape) {
    const int nodes = brain->cluster.nodes;
    const ptrdiff_t latest = (ptrdiff_t)(HISTORY_TICKS - 1) * padded(nodes);
    for (int row = 0; row < rows; row++) {
        float *input = input_row(&brain->actor, &tape->actor, row);
        memcpy(input, frame_of(surroundings, states[row]) + latest, nodes * sizeof *input);
        write_home(brain, surroundings, states[row], input + nodes);
        memcpy(input + nodes + brain->homes, states[row]->features,
               (size_t)brain->state.slots * brain->state.features * sizeof *input);
    }
}

VECTORIZED static void softmax_allowed(const float *restrict scores, const uint8_t *allowed,
                                       int count, float *restrict shares) {
    int best = best_allowed(scores, allowed, count);
    if (best < 0) {
        memset(shares, 0, count * sizeof *shares);
        return;
    }
    float greatest = scores[best], total = 0;
    for (int i = 0; i < count; i++)
        shares[i] = fast_exp(scores[i] - greatest);
    for (int i = 0; i < count; i++)
        total += shares[i] = allowed[i] ? shares[i] : 0;
    for (int i = 0; i < count; i++)
        shares[i] *= 1 / total;
}

void joint_propose(const Brain *brain, const float *weights, const State *const *states, int rows,
                   const JointTape *tape) {
    const StateShape shape = brain->state;
    const ptrdiff_t actions = (ptrdiff_t)actions_of(shape), stride = padded((int)actions);
    const float *scores = stack_forward(&brain->actor, weights, &tape->actor, rows);
    for (int row = 0; row < rows; row++)
        for (int lane = 0, at = 0; lane < shape.slots; lane++, at += shape.candidates)
            softmax_allowed(scores + row * stride + at, state_allowed(states[row], shape, lane),
                            shape.candidates, tape->proposal + row * actions + at);
}

float *joint_critic_row(const Brain *brain, const JointTape *tape, int critic_row, int state_row) {
    const int inputs = brain->actor.layers[0].inputs;
    float *input = input_row(&brain->critic, &tape->critic, critic_row);
    memcpy(input, input_row(&brain->actor, &tape->actor, state_row), inputs * sizeof *input);
    return input + inputs;
}

void joint_embed(StateShape shape, const int32_t *action, float *point) {
    memset(point, 0, actions_of(shape) * sizeof *point);
    for (int lane = 0; lane < shape.slots; lane++)
        if (action[lane] >= 0)
            point[lane * shape.candidates + action[lane]] = 1;
}

/* A short list in falling order of `score`. */
typedef struct {
    int count;
    struct Entry {
        float score;
        int parent, candidate;
    } entries[MAX_NEAREST + 1]; /* the last may be pushed past the end */
} Leaders;

/* False if it is not among the best `most`. */
static bool enter(Leaders *leaders, int most, struct Entry entry) {
    int place = leaders->count;
    for (; place > 0 && entry.score > leaders->entries[place - 1].score; place--)
        leaders->entries[place] = leaders->entries[place - 1];
    if (place == most)
        return false;
    leaders->count += leaders->count < most;
    leaders->entries[place] = entry;
    return true;
}

/* The squared distance to a joint action is a constant less twice the sum of the proposal's shares
 * for its candidates. So it is exact to keep, lane by lane, only the `most` greatest partial sums.
 */
int joint_nearest(StateShape shape, const State *state, const float *proposal, int most,
                  int32_t *options, int32_t *spare) {
    const ptrdiff_t lanes = shape.slots;
    float sums[MAX_NEAREST];
    int count = 1;
    sums[0] = 0;
    memset(options, -1, lanes * sizeof *options);
    for (int lane = 0; lane < lanes; lane++, proposal += shape.candidates) {
        const uint8_t *allowed = state_allowed(state, shape, lane);
        Leaders own, longer;
        own.count = longer.count = 0;
        for (int i = 0; i < shape.candidates; i++)
            if (allowed[i])
                enter(&own, most, (struct Entry){proposal[i], 0, i});
        if (own.count == 0)
            continue;
        for (int parent = 0; parent < count; parent++)
            for (int i = 0; i < own.count; i++) {
                struct Entry next = own.entries[i];
                if (!enter(&longer, most,
                           (struct Entry){sums[parent] + next.score, parent, next.candidate}))
                    break;
            }
        memcpy(spare, options, count * lanes * sizeof *spare);
        count = longer.count;
        for (int i = 0; i < count; i++) {
            memcpy(options + i * lanes, spare + longer.entries[i].parent * lanes,
                   lanes * sizeof *spare);
            options[i * lanes + lane] = longer.entries[i].candidate;
            sums[i] = longer.entries[i].score;
        }
    }
    return count;
}

void joint_choose(const Brain *brain, const float *weights, const Surroundings *surroundings,
                  const State *const *states, int rows, const JointTape *tape,
                  const int32_t **actions, float *values) {
    const StateShape shape = brain->state;
    const ptrdiff_t lanes = shape.slots;
    int *first = tape->first;
    joint_read_states(brain, surroundings, states, rows, tape);
    joint_propose(brain, weights, states, rows, tape);
    for (int row = 0; row < rows; row++) {
        first[row + 1] =
            first[row] + joint_nearest(shape, states[row], tape->proposal + row * actions_of(shape),
                                       brain->design.nearest, tape->options + first[row] * lanes,
                                       tape->spare);
        for (int option = first[row]; option < first[row + 1]; option++)
            joint_embed(shape, tape->options + option * lanes,
                        joint_critic_row(brain, tape, option, row));
    }
    const Vector *q = (Vector *)stack_forward(&brain->critic, weights, &tape->critic, first[rows]);
    for (int row = 0; row < rows; row++) {
        int best = first[row];
        for (int option = best + 1; option < first[row + 1]; option++)
            best = q[option][0] > q[best][0] ? option : best;
        actions[row] = tape->options + best * lanes;
        values[row] = q[best][0];
    }
}
