#include "learn/journal.h"

#include <stdlib.h>
#include <string.h>

Journal journal_create(int chain_count, Arena *arena) {
    return (Journal){.chain_count = chain_count, .latest = ARENA_NEW(arena, int, chain_count)};
}

void journal_free(Journal *journal) {
    free(journal->slips);
    free(journal->transitions);
}

static Transition *transition_at(const Journal *journal, int entry) {
    return (Transition *)(journal->transitions + entry * journal->slips[entry].replay->size);
}

static void settle(Journal *journal, int entry) {
    Slip *slip = &journal->slips[entry];
    if (--slip->awaited > 0)
        return;
    replay_add(slip->replay, transition_at(journal, entry));
    slip->next_free = journal->first_free;
    journal->first_free = entry + 1;
}

/* With no `next`, its own state follows it. */
static void follow(Journal *journal, int chain, const State *next) {
    int entry = journal->latest[chain] - 1;
    if (entry < 0)
        return;
    const Replay *replay = journal->slips[entry].replay;
    Transition *transition = transition_at(journal, entry);
    memcpy(state_after(replay, transition), next ? next : state_before(replay, transition),
           replay->state_size);
    journal->latest[chain] = 0;
    settle(journal, entry);
}

bool journal_open(Journal *journal, int chain, Replay *replay, const State *state) {
    follow(journal, chain, state);
    int entry = journal->first_free - 1;
    if (entry >= 0) {
        journal->first_free = journal->slips[entry].next_free;
    } else {
        size_t count = journal->count + 1;
        if (!RESERVE(journal->slips, journal->slip_capacity, count) ||
            !RESERVE(journal->transitions, journal->byte_capacity, count * replay->size))
            return false;
        entry = (int)journal->count++;
    }
    journal->slips[entry] = (Slip){.replay = replay, .awaited = 1};
    journal->latest[chain] = entry + 1;
    Transition *transition = transition_at(journal, entry);
    transition->reward = 0;
    for (int slot = 0; slot < replay->shape.slots; slot++)
        transition->action[slot] = -1;
    memcpy(state_before(replay, transition), state, replay->state_size);
    return true;
}

int journal_expect(Journal *journal, int chain, int slot, int action) {
    int entry = journal->latest[chain] - 1;
    journal->slips[entry].awaited++;
    if (slot < journal->slips[entry].replay->shape.slots)
        transition_at(journal, entry)->action[slot] = action;
    return entry;
}

void journal_reward(Journal *journal, int entry, float reward) {
    transition_at(journal, entry)->reward += reward;
    settle(journal, entry);
}

void journal_close(Journal *journal) {
    for (int chain = 0; chain < journal->chain_count; chain++)
        follow(journal, chain, NULL);
}
