/* What a reproduction runs, and the means by which a paper's file lays that out. */
#pragma once

#include "study/reproduce.h"
#include "study/reproduce/trial.h"

struct Subject {
    Scenario *scenario;
    int count;
    Trial **trials; /* [count] one for each training seed; subjects share those that are alike */
};

enum { MOST_SUBJECTS = 128, MOST_PRESETS = 16 };

/* After a failure, which it remembers, the calls that build it do nothing harmful. */
typedef struct Protocol {
    Reproduction *reproduction;
    const Control *control;
    Probes probes;
    int preset_count;
    const char *presets[MOST_PRESETS]; /* overrides that come before the user's */
    int subject_count;
    Subject subjects[MOST_SUBJECTS];
    size_t trial_count, trial_capacity;
    Trial **trials;
    Error error;
} Protocol;

typedef struct {
    const char *scenario, *policy;
    const char *set[2]; /* overrides that come after the user's; either may be NULL */
    bool one_training;
} SubjectRequest;

const Subject *protocol_subject(Protocol *protocol, SubjectRequest request);

static inline void protocol_preset(Protocol *protocol, const char *override) {
    protocol->presets[protocol->preset_count++] = override;
}

/* Text that lives as long as the reproduction; "" if memory runs out. */
PRINTF_LIKE(2) const char *protocol_text(Protocol *protocol, const char *format, ...);

static inline FindingTable *protocol_table(Protocol *protocol, const char *name, const char *title,
                                           const char *note) {
    FindingTable *table = &protocol->reproduction->tables[protocol->reproduction->table_count++];
    *table = (FindingTable){name, title, note, .count = 0};
    return table;
}

static inline void table_add(FindingTable *table, Finding finding) {
    table->findings[table->count++] = finding;
}

static inline Plot *protocol_plot(Protocol *protocol, const Plot *plot) {
    Plot *kept = &protocol->reproduction->plots[protocol->reproduction->plot_count++];
    *kept = *plot;
    return kept;
}

static inline void plot_add_series(Plot *plot, const char *name, Source source) {
    plot->lines[plot->count++] = (PlotLine){name, 1, .sources = {source}};
}

void lay_out_cloud(Protocol *protocol);
void lay_out_edge(Protocol *protocol);

/* Fills the tables and plots from the trials' records. */
Status collect_figures(Reproduction *reproduction, Error *error);
