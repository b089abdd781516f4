/* Section 4 of the cloud paper. */
#include <math.h>
#include <string.h>

#include "study/reproduce/protocol.h"

static const Measure MEASURES[] = {
    {"work_rate", "work rate", SHOW_NUMBER, 1, .higher_is_better = true},
    {"best_work_rate", "work rate, best window", SHOW_NUMBER, 1, .higher_is_better = true},
    {"least_load_spread", "load spread, best window", SHOW_NUMBER, .decimals = 3},
    {"load_spread", "load spread", SHOW_NUMBER, .decimals = 3},
};

/* Table 4, in the order of MEASURES. */
static const struct {
    const char *method, *label, *policy;
    bool learning;
    double paper[COUNT_OF(MEASURES)];
    const char *headline;
} ROWS[] = {
    {"DQN", "dqn, learning", "dqn", true, {150.5, 156.1, 0.134, NAN}, "While learning, dqn"},
    {"DQN", "dqn, greedy", "dqn", false, {150.5, 156.1, 0.134, NAN}, NULL},
    {"RR", "round-robin", "round-robin", false, {146.9, 147.8, 0.145, NAN}, NULL},
    {"Earliest", "random-idle", "random-idle", false, {145.1, 146.3, 0.144, NAN}, NULL},
    {"Random", "random", "random", false, {139.9, 143.1, 0.146, NAN}, NULL},
    {"", "earliest-finish", "earliest-finish", false, {NAN, NAN, NAN, NAN}, NULL},
};

/* What the policies know. The first is the paper's. */
typedef struct {
    const char *ending; /* of the names of its tables and figures */
    const char *label, *observe;
} Sight;

static const Sight SIGHTS[] = {
    {"", "the paper's view", "observe={refresh: 1 s, own_dispatches: false}"},
    {"-fresh", "a fresh view", NULL},
};

static const char *const EXPLORATIONS[] = {"ucb-boltzmann", "ucb", "boltzmann", "epsilon-greedy"};
static const char *const HEADLINES[] = {"Once trained, it", "While learning, UCB with Boltzmann"};
enum { PLAINEST = COUNT_OF(EXPLORATIONS) - 1 };

static Plot *plot_by_tasks(Protocol *protocol, const Sight *sight, const char *name,
                           const char *title, const char *key, const char *caption) {
    bool is_spread = strstr(key, "spread");
    return protocol_plot(
        protocol, &(Plot){protocol_text(protocol, "%s%s", name, sight->ending),
                          protocol_text(protocol, "%s, in %s", title, sight->label), caption,
                          "tasks", "tasks submitted", key, is_spread ? "load spread" : "work rate",
                          is_spread ? NULL : "MI/s", .y_unit = SHOW_NUMBER});
}

static void add_learning_plots(Protocol *protocol) {
    Plot *loss =
        protocol_plot(protocol, &(Plot){"figure-3", "Figure 3: dqn's loss", NULL, "decision",
                                        "decision", "loss", "loss", .y_unit = SHOW_NUMBER});
    Plot *value =
        protocol_plot(protocol, &(Plot){"figure-4", "Figure 4: dqn's Q value", NULL, "decision",
                                        "decision", "q", "Q value", .y_unit = SHOW_NUMBER});
    for (const Sight *sight = SIGHTS; sight < SIGHTS + COUNT_OF(SIGHTS); sight++) {
        SubjectRequest dqn = {"cloud", "dqn", .set = {sight->observe}};
        Source source = {protocol_subject(protocol, dqn), true};
        plot_add_series(loss, sight->label, source);
        plot_add_series(value, sight->label, source);
    }
}

static void add_table_4(Protocol *protocol, const Sight *sight) {
    FindingTable *table = protocol_table(
        protocol, protocol_text(protocol, "table-4%s", sight->ending),
        protocol_text(protocol, "Table 4, in %s", sight->label),
        sight->observe
            ? "The nodes are read once for each second's batch. A window is 1,000 tasks. The "
              "paper does not give the window of its load spread, so those gaps say little."
            : "Each decision sees the placements before it.");
    Plot *plots[] = {
        plot_by_tasks(protocol, sight, "figure-5", "Figure 5: work rate", "window_work_rate",
                      "Each point is a window of 1,000 tasks."),
        plot_by_tasks(protocol, sight, "figure-6", "Figure 6: load balance", "window_load_spread",
                      "The standard deviation of CPU use between nodes; less is more even."),
        plot_by_tasks(protocol, sight, "figure-7", "Figure 7: mean work rate so far",
                      "running_work_rate", NULL),
    };
    Source sources[COUNT_OF(ROWS)];
    for (int i = 0; i < COUNT_OF(ROWS); i++) {
        SubjectRequest request = {"cloud", ROWS[i].policy, .set = {sight->observe}};
        sources[i] = (Source){protocol_subject(protocol, request), ROWS[i].learning};
        for (int p = 0; p < COUNT_OF(plots); p++)
            plot_add_series(plots[p], ROWS[i].label, sources[i]);
    }
    for (int m = 0; m < COUNT_OF(MEASURES); m++)
        for (int i = 0; i < COUNT_OF(ROWS); i++)
            table_add(table,
                      (Finding){&MEASURES[m], ROWS[i].method, ROWS[i].label, ROWS[i].paper[m],
                                sight->observe && m == 0 ? ROWS[i].headline : NULL,
                                .source = sources[i]});
}

static void add_explorations(Protocol *protocol, const Sight *sight) {
    FindingTable *table =
        protocol_table(protocol, protocol_text(protocol, "explorations%s", sight->ending),
                       protocol_text(protocol, "The four explorations, in %s", sight->label), NULL);
    Plot *plot = plot_by_tasks(protocol, sight, "explorations", "The four explorations",
                               "window_work_rate", "The work rate while learning.");
    const Subject *subjects[COUNT_OF(EXPLORATIONS)];
    for (int i = 0; i < COUNT_OF(EXPLORATIONS); i++) {
        const char *choice = protocol_text(protocol, "agents.dqn.exploration=%s", EXPLORATIONS[i]);
        subjects[i] = protocol_subject(
            protocol, (SubjectRequest){"cloud", "dqn", .set = {sight->observe, choice}});
        plot_add_series(plot, EXPLORATIONS[i], (Source){subjects[i], true});
    }
    for (int learning = 1; learning >= 0; learning--)
        for (int i = 0; i < COUNT_OF(EXPLORATIONS); i++) {
            const char *label = protocol_text(protocol, "%s, %s", EXPLORATIONS[i],
                                              learning ? "learning" : "greedy");
            table_add(table,
                      (Finding){MEASURES, "", label, NAN,
                                sight->observe && i == 0 ? HEADLINES[learning] : NULL,
                                .source = {subjects[i], learning},
                                .against = {i == PLAINEST ? NULL : subjects[PLAINEST], learning},
                                .against_name = i == PLAINEST ? "" : EXPLORATIONS[PLAINEST]});
        }
}

void lay_out_cloud(Protocol *protocol) {
    protocol->probes.timeline = true;
    if (protocol->reproduction->request.episodes)
        (void)error_input(&protocol->error, "--episodes is for the edge paper; the cloud paper's "
                                            "agent takes --set agents.dqn.decisions=N");
    if (protocol->reproduction->request.quick) {
        protocol_preset(protocol, "workload.tasks=3000");
        protocol_preset(protocol, "agents.dqn={decisions: 3000, update_every: 4, validations: 0}");
    }
    add_learning_plots(protocol);
    for (int i = 0; i < COUNT_OF(SIGHTS); i++)
        add_table_4(protocol, &SIGHTS[i]);
    for (int i = 0; i < COUNT_OF(SIGHTS); i++)
        add_explorations(protocol, &SIGHTS[i]);
}
