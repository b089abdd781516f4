/* Transitions that are not yet whole. One goes to its replay once all its tasks have ended and its
 * next state is known: the next one opened on the same chain, such as the same lane. */
#pragma once

#include "learn/replay.h"

typedef struct {
    Replay *replay;
    int awaited;   /* outcomes, and the next state */
    int next_free; /* 1 + an entry, or 0 */
} Slip;

typedef struct {
    int chain_count;
    int *latest;       /* [chain_count] 1 + the last entry opened, or 0 */
    Slip *slips;       /* [count] */
    char *transitions; /* [count][size] */
    size_t count, slip_capacity, byte_capacity;
    int first_free; /* 1 + an entry, or 0 */
} Journal;

Journal journal_create(int chain_count, Arena *arena);
void journal_free(Journal *journal);

/* Starts a transition from `state`, bound for `replay`; all of a journal's replays have one shape.
 * False if memory runs out. */
bool journal_open(Journal *journal, int chain, Replay *replay, const State *state);

/* Adds a placed task to the chain's last transition, and returns the entry that its reward is for.
 * A transition without slots records no action. */
int journal_expect(Journal *journal, int chain, int slot, int action);
void journal_reward(Journal *journal, int entry, float reward);

/* At the end of an episode. It was only cut off, so each chain goes on from its last state. */
void journal_close(Journal *journal);
