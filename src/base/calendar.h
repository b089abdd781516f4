/* The next event of each of many stations, in a tournament tree. Changing one takes no branch that
 * depends on the times, where a heap would mispredict one at each level. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
    int64_t time; /* the double's bits, arranged to compare as an integer */
    int64_t station;
} Match;

typedef struct {
    size_t leaves;  /* a power of two */
    Match *matches; /* [2 * leaves] the winner is at 1 */
} Calendar;

static inline int64_t calendar_flip(int64_t bits) {
    return bits ^ (int64_t)((uint64_t)(bits >> 63) >> 1);
}

static inline int64_t calendar_key(double time) {
    int64_t bits;
    memcpy(&bits, &time, sizeof bits);
    return calendar_flip(bits);
}

static inline bool calendar_create(Calendar *calendar, int stations, Arena *arena) {
    for (calendar->leaves = 1; calendar->leaves < (size_t)stations;)
        calendar->leaves *= 2;
    calendar->matches = ARENA_NEW(arena, Match, 2 * calendar->leaves);
    for (size_t i = 0; calendar->matches && i < 2 * calendar->leaves; i++)
        calendar->matches[i].time = calendar_key(INFINITY);
    return calendar->matches;
}

/* Of equal times, the lower station wins. */
static inline void calendar_set(Calendar *calendar, int station, double time) {
    Match *matches = calendar->matches;
    size_t at = calendar->leaves + (size_t)station;
    int64_t key = calendar_key(time), winner = station;
    if (matches[at].time == key)
        return;
    for (; at > 1; at /= 2) {
        matches[at] = (Match){key, winner};
        Match rival = matches[at ^ 1];
        winner = __builtin_expect_with_probability(rival.time - (int64_t)(at & 1) < key, 1, 0.5)
                     ? rival.station
                     : winner;
        key = rival.time < key ? rival.time : key;
    }
    matches[1] = (Match){key, winner};
}

static inline double calendar_time(const Calendar *calendar) {
    int64_t bits = calendar_flip(calendar->matches[1].time);
    double time;
    memcpy(&time, &bits, sizeof time);
    return time;
}

static inline int calendar_station(const Calendar *calendar) {
    return (int)calendar->matches[1].station;
}
