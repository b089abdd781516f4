/* Matching a header with a layout. */
#include "input/trace/layout.h"

#include <ctype.h>
#include <math.h>

static const Layout *const NATIVE = &LAYOUTS[0];
static const RoleSet TOKENS = HAS(INPUT_TOKENS) | HAS(OUTPUT_TOKENS);
static const RoleSet SIZES = HAS(WORK) | HAS(DURATION) | HAS(INPUT_TOKENS) | HAS(OUTPUT_TOKENS);
static const RoleSet OUTCOMES = HAS(START) | HAS(FINISH) | HAS(RESPONSE);
static const RoleSet ONLY_IF_MAPPED = HAS(READY) | HAS(QUEUED) | HAS(STATUS) | HAS(GROUP);

static bool is_significant(char c) {
    return is_letter(c) || is_digit(c) || (unsigned char)c >= 0x80;
}

static int lower_case(char c) {
    return is_letter(c) ? c | 0x20 : c;
}

/* Takes the letters and digits of `name` from the start of `text`. */
static bool take_name(Span *text, Span name) {
    for (; name.at < name.end; name.at++) {
        if (!is_significant(*name.at))
            continue;
        while (text->at < text->end && !is_significant(*text->at))
            text->at++;
        if (span_is_empty(*text) || lower_case(*text->at++) != lower_case(*name.at))
            return false;
    }
    return true;
}

static Span trim_punctuation(Span text) {
    while (text.at < text.end && !is_significant(*text.at))
        text.at++;
    while (text.at < text.end && !is_significant(text.end[-1]))
        text.end--;
    return text;
}

bool same_column_name(Span a, Span b) {
    return take_name(&a, b) && span_is_empty(trim_punctuation(a));
}

static double unit_of(Span text, Role role) {
    char unit[32] = "";
    if (span_length(text) < sizeof unit)
        memcpy(unit, text.at, span_length(text));
    return *unit ? unit_factor(ROLES[role].quantity, unit) : 0;
}

/* "Gb" is a gigabit, but not for certain as memory, or where every word has a capital. */
static bool may_mean_bytes(Span heading, Span unit, Role role) {
    return ROLES[role].quantity == QUANTITY_DATA && unit.end[-1] == 'b' &&
           (role == ROLE_MEMORY || (isupper((unsigned char)*heading.at) &&
                                    !span_find(heading, '(') && !span_find(heading, '[')));
}

bool column_is(Span text, Span name, Role role, double *unit) {
    Span heading = text;
    *unit = 0;
    if (!take_name(&text, name) || (!span_is_empty(text) && is_significant(*text.at)))
        return false;
    text = span_trim(text);
    Span rest = trim_punctuation(text);
    if (span_is_empty(rest)) {
        *unit = role == ROLE_CPU_SHARE && span_find(text, '%') ? 0.01 : 0;
        return true;
    }
    *unit = unit_of(rest, role);
    if (*unit > 0) {
        *unit = may_mean_bytes(heading, rest, role) ? NAN : *unit;
        return true;
    }
    bool bracketed = *text.at == '(' || *text.at == '[';
    Quantity quantity = ROLES[role].quantity;
    if (quantity == QUANTITY_PLAIN || quantity == QUANTITY_WORK || span_is(rest, "utc"))
        return bracketed; /* any unit will do */
    *unit = NAN;
    return bracketed || (quantity == QUANTITY_DATA && span_length(rest) == 2 && rest.at[1] == 'b');
}

/* The unit that ends a name such as "latency_ms", or 0. */
static double unit_in_name(Span name, Role role) {
    name = trim_punctuation(name);
    Span last = {name.end, name.end};
    while (last.at > name.at && is_significant(last.at[-1]))
        last.at--;
    return last.at > name.at ? unit_of(last, role) : 0;
}

typedef struct {
    Reader *reader;
    const Span *names;
    int count;
    Mapping *mapping;
    int doubled, odd_unit; /* cells that are wrong if this turns out to be the header, or -1 */
} Header;

static bool is_mapped(const Mapping *mapping, int cell) {
    for (int i = 0; i < mapping->count; i++)
        if (mapping->cells[i].cell == cell)
            return true;
    return false;
}

static void map_cell(Mapping *mapping, Role role, int cell, double unit) {
    mapping->cells[mapping->count++] = (MappedCell){role, cell, unit, false};
    mapping->roles |= (RoleSet)1 << role;
}

static bool map_by_name(Header *header, Role role, const char *name, double unit, bool may_share) {
    Mapping *mapping = header->mapping;
    Span wanted = span_of(name);
    for (int cell = 0; cell < header->count; cell++) {
        double written;
        if (!column_is(header->names[cell], wanted, role, &written) ||
            (!may_share && is_mapped(mapping, cell)))
            continue;
        if (mapping->roles >> role & 1) {
            header->doubled = cell;
            continue;
        }
        header->odd_unit = isnan(written) && !unit ? cell : header->odd_unit;
        map_cell(mapping, role, cell,
                 written > 0 ? written : (unit ? unit : unit_in_name(wanted, role)));
    }
    return mapping->roles >> role & 1;
}

/* The cell that a column's number, from 1, stands for; or -1. */
static int cell_numbered(const char *name, int count) {
    Span rest = span_of(name);
    unsigned long long number = 0;
    span_take_digits(&rest, 9, &number);
    return span_is_empty(rest) && number <= (unsigned)count ? (int)number - 1 : -1;
}

/* Maps the roles that are still open, and says if all that the layout needs were found. */
static bool map_layout(Header *header, const Layout *layout) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        LayoutColumn column = layout->column[role];
        if (!column.name || header->mapping->roles >> role & 1)
            continue;
        int cell = cell_numbered(column.name, header->count);
        if (cell >= 0)
            map_cell(header->mapping, role, cell, column.unit);
        else if (!map_by_name(header, role, column.name, column.unit, true) && !column.optional)
            return false;
    }
    if (!header->mapping->usable_status)
        header->mapping->usable_status = layout->usable_status;
    return true;
}

static bool has_column(const Header *header, const char *name) {
    for (int cell = 0; cell < header->count; cell++)
        if (same_column_name(header->names[cell], span_of(name)))
            return true;
    return false;
}

static bool gives_size(RoleSet roles) {
    return roles & (SIZES | HAS(DATA) | HAS(RESPONSE)) ||
           (roles & HAS(FINISH) && roles & (HAS(START) | HAS(ARRIVAL)));
}

static bool gives_arrival(RoleSet roles) {
    return roles & (HAS(ARRIVAL) | HAS(START)) ||
           (roles & HAS(FINISH) && roles & (HAS(DURATION) | HAS(RESPONSE)));
}

/* Adds the columns that have a role's own name to any that the user mapped. */
static bool map_native(Header *header) {
    Mapping *mapping = header->mapping;
    RoleSet mapped = mapping->roles;
    RoleSet closed = mapped | ONLY_IF_MAPPED | (mapped & SIZES ? SIZES & ~TOKENS : 0);
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (!((closed | OUTCOMES) >> role & 1))
            map_by_name(header, role, ROLES[role].name, 0, false);
    if (!(mapping->roles & HAS(ARRIVAL)))
        map_by_name(header, ROLE_ARRIVAL, "arrival_time", 0, false);
    /* With its size known, what became of a task matters only to a fit. */
    if (header->reader->observations || !(mapping->roles & (SIZES | HAS(DATA))) ||
        !gives_arrival(mapping->roles))
        for (RoleSet left = OUTCOMES & ~closed; left;) {
            Role role = take_role(&left);
            map_by_name(header, role, ROLES[role].name, 0, false);
        }
    mapping->strict = !(mapped & (SIZES | OUTCOMES | HAS(ARRIVAL) | HAS(STATUS)));
    mapping->is_task_log = mapping->strict && has_column(header, "id") &&
                           has_column(header, "outcome") && has_column(header, "finish") &&
                           mapping->roles & HAS(WORK);
    if (mapping->is_task_log && header->reader->observations &&
        map_by_name(header, ROLE_STATUS, "outcome", 0, false))
        mapping->usable_status = "completed";
    /* Arrivals alone will do, unless some column that may have been meant as the size is unread. */
    return gives_arrival(mapping->roles) &&
           (gives_size(mapping->roles) || mapped & HAS(ARRIVAL) || mapping->count == header->count);
}

static void mark_required(Mapping *mapping) {
    RoleSet roles = mapping->roles, required = roles & (HAS(ARRIVAL) | HAS(STATUS));
    if (roles & HAS(WORK))
        required |= HAS(WORK);
    else if (roles & TOKENS)
        required |= TOKENS;
    else if (roles & HAS(WORK_PER_BIT))
        required |= HAS(WORK_PER_BIT) | HAS(DATA);
    else if (roles & HAS(DURATION))
        required |= HAS(DURATION);
    else
        required |= roles & HAS(FINISH) ? HAS(START) | HAS(FINISH) : HAS(RESPONSE) | HAS(DATA);
    if (!(roles & HAS(ARRIVAL)))
        required |= roles & HAS(START) ? HAS(START) : HAS(FINISH);
    for (int i = 0; i < mapping->count; i++) {
        MappedCell cell = mapping->cells[i];
        cell.required = required >> cell.role & 1;
        /* The status comes first: it is the best reason to give for a row's other faults. */
        int to = cell.role == ROLE_STATUS ? 0 : i;
        memmove(mapping->cells + to + 1, mapping->cells + to, (size_t)(i - to) * sizeof cell);
        mapping->cells[to] = cell;
    }
}

static bool try_layout(Header *header, const Layout *layout) {
    const Reader *reader = header->reader;
    *header->mapping = (Mapping){0};
    header->doubled = header->odd_unit = -1;
    if (reader->format && strcmp(reader->format, layout->name) != 0 &&
        strcmp(reader->format, layout->kind) != 0)
        return false;
    if (reader->options.layout && !map_layout(header, reader->options.layout))
        return false;
    return layout == NATIVE ? map_native(header) : map_layout(header, layout);
}

Status mapping_find(Reader *reader, const Span *names, int count, Mapping *mapping) {
    Header header = {.reader = reader, .names = names, .count = count, .mapping = mapping};
    for (int i = 1; i <= LAYOUT_COUNT; i++) {
        const Layout *layout = &LAYOUTS[i % LAYOUT_COUNT];
        if (layout->syntax || !try_layout(&header, layout))
            continue;
        if (header.doubled >= 0)
            return reader_error(reader, "the column '%.*s' repeats another; rename or remove one",
                                SPAN_SHOWN(names[header.doubled]));
        if (header.odd_unit >= 0)
            return reader_error(reader,
                                "the column '%.*s' has a unit that is unclear or does not suit it; "
                                "use one such as ms, s, Mbit or MB",
                                SPAN_SHOWN(names[header.odd_unit]));
        mapping->layout = layout;
        mark_required(mapping);
        return STATUS_OK;
    }
    *mapping = (Mapping){0};
    return STATUS_OK;
}

Status mapping_refuse(Reader *reader, const Span *names, int count) {
    Error *error = reader->error;
    const Layout *own = reader->options.layout;
    const char *missing = NULL;
    for (Role role = 0; own && role < ROLE_COUNT && !missing; role++) {
        Mapping mapping = {0};
        Header header = {.reader = reader, .names = names, .count = count, .mapping = &mapping};
        const char *name = own->column[role].name;
        if (name && cell_numbered(name, count) < 0 && !map_by_name(&header, role, name, 0, true))
            missing = name;
    }
    Status status =
        missing ? reader_error(reader, "there is no column '%s', as workload.columns has", missing)
        : reader->format ? reader_error(reader, "these are not the columns of %s", reader->format)
                         : reader_error(reader, "no known header gives arrivals and sizes");
    error_append(error, "; the columns found are");
    for (int i = 0; i < count && i < 24; i++) {
        error_append(error, "%s '", i ? "," : "");
        for (const char *c = names[i].at; c < names[i].end && c < names[i].at + 40; c++)
            error_append(error, "%c", iscntrl((unsigned char)*c) ? '?' : *c);
        error_append(error, "'");
    }
    error_append(error,
                 "%s. Name them arrival and work (or duration), or map them with workload.columns, "
                 "as in --set 'workload.columns={arrival: COLUMN, duration: COLUMN}'",
                 count > 24 ? ", ..." : "");
    return status;
}
