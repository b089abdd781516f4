/* Which column of a table, or key of a JSON object, means what. */
#pragma once

#include "input/trace/reader.h"

typedef struct {
    const char *name; /* NULL if the role has no column */
    double unit;      /* in the role's base unit; 0 to take it from the name */
    bool optional;    /* the format is recognised without it */
} LayoutColumn;

struct Layout {
    const char *name, *summary;
    const char *kind;     /* the data set's family, as `inspect` gives it */
    const Syntax *syntax; /* of a format that is not a table, and has none of what follows */
    LayoutColumn column[ROLE_COUNT];
    const char *usable_status;
    bool has_dates;
    bool start_is_positive; /* 0 or less stands for a time before the trace began */
    /* For a data set that comes without a header: its columns, and the statuses it uses. Each list
     * has a comma after every name. */
    const char *header, *statuses;
};

/* Every format. The first is the native one. */
extern const Layout LAYOUTS[];
extern const int LAYOUT_COUNT;

typedef struct {
    Role role;
    int cell;
    double unit;
    bool required;
} MappedCell;

/* A layout, as found in one header. */
typedef struct {
    const Layout *layout; /* NULL if the header fits none */
    MappedCell cells[ROLE_COUNT];
    int count;
    RoleSet roles;
    bool strict, is_task_log;
    const char *usable_status;
} Mapping;

/* Whether two column names differ only in letter case, spaces and punctuation. */
bool same_column_name(Span a, Span b);

/* Whether `text` is `name`, perhaps with a unit: "name (ms)", "name [ms]" or "name_ms". Gives the
 * unit as 0 if there is none, and as NAN if there is one that does not suit `role`. */
bool column_is(Span text, Span name, Role role, double *unit);

/* Finds the layout that a header fits, among those that the user's options allow. */
Status mapping_find(Reader *reader, const Span *names, int count, Mapping *mapping);

/* The error for a header that fits none. */
Status mapping_refuse(Reader *reader, const Span *names, int count);

/* Makes the mapping that of the file being read. */
Status mapping_begin(Reader *reader, const Mapping *mapping);

/* Notes how a row of the sample spells its numbers and dates. */
void mapping_learn(Reader *reader, const Mapping *mapping, const Span *cells);

/* Hands over a row. A cell whose `at` is NULL has its value in `numbers`. */
Status mapping_add_row(Reader *reader, const Mapping *mapping, const Span *cells,
                       const double *numbers);
