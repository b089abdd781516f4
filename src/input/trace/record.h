/* One row of a trace, whatever its format. */
#pragma once

#include <stdint.h>

#include "base/units.h"
#include "input/span.h"

/* What a column means. */
typedef enum {
    /* Kept, as doubles. */
    ROLE_ARRIVAL,
    ROLE_WORK, /* the column kept holds the duration, if there is no work */
    ROLE_DATA,
    ROLE_RESULT_DATA,
    ROLE_DEADLINE,
    ROLE_CPU_SHARE,
    ROLE_HELD_FOR,
    ROLE_READY,
    ROLE_QUEUED,
    ROLE_RESPONSE,
    /* Kept, as floats. */
    ROLE_HINT,
    ROLE_MEMORY,
    /* Kept, as integers; the last three are numbered names. */
    ROLE_CORES,
    ROLE_LANE,
    ROLE_CLASS,
    ROLE_SOURCE,
    ROLE_NODE,
    /* Used to work out the others. */
    ROLE_START,
    ROLE_FINISH,
    ROLE_DURATION,
    ROLE_WORK_PER_BIT,
    ROLE_INPUT_TOKENS,
    ROLE_OUTPUT_TOKENS,
    ROLE_STATUS,
    ROLE_GROUP, /* within which a class's name is unique */
    ROLE_COUNT,
    KEPT_ROLES = ROLE_START,
} Role;

typedef uint32_t RoleSet;
#define HAS(role) ((RoleSet)1 << ROLE_##role)

/* Removes and returns the first role of a set that is not empty. */
static inline Role take_role(RoleSet *set) {
    Role role = (Role)__builtin_ctz(*set);
    *set &= *set - 1;
    return role;
}

typedef enum { VALUE_AMOUNT, VALUE_TIME, VALUE_NAME } ValueKind;

typedef struct {
    const char *name;
    ValueKind kind;
    Quantity quantity;
    double absent;      /* the value of a record that has none */
    double least, most; /* that a value may be */
    const char *wanted; /* for messages */
} RoleInfo;

extern const RoleInfo ROLES[ROLE_COUNT];

/* Only the roles in `has` are filled. */
typedef struct {
    RoleSet has;
    double value[ROLE_COUNT]; /* in base units; a time is seconds on the file's TraceClock */
    Span name[ROLE_COUNT];
} Record;

static inline void record_set(Record *record, Role role, double value) {
    record->has |= (RoleSet)1 << role;
    record->value[role] = value;
}

static inline void record_name(Record *record, Role role, Span name) {
    record->has |= (RoleSet)1 << role;
    record->name[role] = name;
}
