/* Section 6 of the edge paper. */
#include <math.h>

#include "study/reproduce/protocol.h"

/* The paper's drop rates fit only as drops over all task slots, of which this share hold a task. */
#define ARRIVAL_CHANCE 0.3

enum { DELAY, DROPS, SLOT_DROPS, LINK_USE, DECISION_TIME, MEASURE_COUNT };

static const Measure MEASURES[] = {
    {"mean_response", "mean response", SHOW_SECONDS, .decimals = 2},
    {"drop_rate", "drop rate", SHOW_SHARE, .decimals = 1},
    {"slot_drop_rate", "0.3 x drop rate", SHOW_SHARE, 1, .scaled_from = "drop_rate",
     .factor = ARRIVAL_CHANCE},
    {"link_utilization", "link use", SHOW_SHARE, .decimals = 1},
    {"decision_seconds", "decision time", SHOW_SECONDS, .is_timing = true},
};

static const Measure COST = {"penalized_response", "penalized response", SHOW_SECONDS,
                             .decimals = 2};

/* A row of Table 2, as printed. */
typedef struct {
    const char *method, *policy;
    double delay, slot_drops, link_use, decision_time;
} Row;

enum { WITH_GRAPH, WITHOUT_GRAPH, AGENT_ROWS = 3, ROW_COUNT = 6 };

typedef struct {
    const char *scenario, *label;
    int figure;
    Row rows[ROW_COUNT];
} Setup;

static const Setup SETUPS[] = {
    {"edge",
     "four tasks",
     5,
     {{"Our Algorithm", "gat-dqn", 6.80393, 0.1185, 0.04022, 3.6e-3},
      {"Without GAT", "gru-dqn", 6.87792, 0.11982, 0.04072, 2.8e-3},
      {"Wolpertinger", "wolpertinger", 7.81175, 0.15914, 0.04017, 2.6e-3},
      {"Random", "random", 8.75488, 0.15914, 0.03814, NAN},
      {"No Scheduling", "local", 9.28424, 0.2193, 0, NAN},
      {"", "earliest-finish", NAN, NAN, NAN, NAN}}},
    {"edge-single",
     "one task",
     6,
     {{"Our Algorithm", "gat-dqn", 1.70151, 0, 0.05606, 1.6e-3},
      {"Without GAT", "gru-dqn", 1.7196, 1.15e-3, 0.05536, 9.3e-4},
      {"DRL", "lstm-dqn", 1.65309, 0, 0.05618, 6.3e-4},
      {"Random", "random", 5.74319, 0.09053, 0.06026, NAN},
      {"No Scheduling", "local", 7.40783, 0.08449, 0, NAN},
      {"", "earliest-finish", NAN, NAN, NAN, NAN}}},
};

/* The paper says only that 80 is the middle count and 100 the greatest, and names two rates. */
static const int DEVICE_COUNTS[MOST_POINTS_SET] = {60, 70, 80, 90, 100};
static const char *const BATCH_SIZES[] = {"16", "32", "64", "128"};
static const char *const LEARNING_RATES[] = {"0.00001", "0.0001", "0.001", "0.004", "0.01"};

enum { QUICK_SHRINK = 10 };

static const char *const AGENTS[] = {"gat-dqn", "gru-dqn", "lstm-dqn", "wolpertinger"};

static const Subject *usual_subject(Protocol *protocol, const Setup *setup, int row) {
    return protocol_subject(protocol,
                            (SubjectRequest){setup->scenario, .policy = setup->rows[row].policy});
}

static const char *headline(Protocol *protocol, const Setup *setup) {
    return protocol_text(protocol, "With %s, gat-dqn", setup->label);
}

static void add_table_2(Protocol *protocol, const Setup *setup) {
    FindingTable *table = protocol_table(
        protocol, protocol_text(protocol, "table-2-%s", setup->scenario),
        protocol_text(protocol, "Table 2, %s (%s)", setup->label, setup->scenario),
        setup != SETUPS
            ? NULL
            : "The paper's drop rates are those under \"0.3 x drop rate\": they fit only "
              "as drops over all task slots. It does not say how it measures link use.");
    Source sources[ROW_COUNT];
    for (int i = 0; i < ROW_COUNT; i++)
        sources[i] = (Source){.subject = usual_subject(protocol, setup, i)};
    for (int m = 0; m < MEASURE_COUNT; m++)
        for (int i = 0; i < ROW_COUNT; i++) {
            const Row *row = &setup->rows[i];
            const double paper[] = {row->delay, row->slot_drops / ARRIVAL_CHANCE, row->slot_drops,
                                    row->link_use, row->decision_time};
            if (m != DECISION_TIME || i < AGENT_ROWS || !*row->method)
                table_add(table, (Finding){&MEASURES[m], row->method, row->policy, paper[m],
                                           m == DELAY && i == WITH_GRAPH ? headline(protocol, setup)
                                                                         : NULL,
                                           .source = sources[i]});
        }
}

static void add_graph_test(Protocol *protocol) {
    FindingTable *table = protocol_table(protocol, "graph-agent", "Does the graph agent help?",
                                         "In the paper it lowers mean response by 1.1% in both.");
    const Measure *measures[] = {&COST, &MEASURES[DELAY]};
    for (int m = 0; m < COUNT_OF(measures); m++)
        for (const Setup *setup = SETUPS; setup < SETUPS + COUNT_OF(SETUPS); setup++) {
            Finding finding = {measures[m],
                               "",
                               protocol_text(protocol, "gat-dqn, %s", setup->label),
                               NAN,
                               m == 0 ? headline(protocol, setup) : NULL,
                               .against_name = "gru-dqn"};
            finding.source.subject = usual_subject(protocol, setup, WITH_GRAPH);
            finding.against.subject = usual_subject(protocol, setup, WITHOUT_GRAPH);
            table_add(table, finding);
        }
}

static Plot *reward_plot(Protocol *protocol, const char *name, const char *title) {
    return protocol_plot(protocol,
                         &(Plot){name, title, "Minus a task's cost, scaled, while exploring.",
                                 "episode", "episode", "reward", "reward", .y_unit = SHOW_NUMBER});
}

static void add_reward_line(Protocol *protocol, Plot *plot, const char *name,
                            SubjectRequest request) {
    request.one_training = true;
    plot_add_series(plot, name, (Source){protocol_subject(protocol, request), true});
}

static void add_sensitivity(Protocol *protocol, Plot *plot, const char *setting,
                            const char *const *values, int count) {
    for (int i = 0; i < count; i++) {
        const char *set = protocol_text(protocol, "agents.gat-dqn.%s=%s", setting, values[i]);
        add_reward_line(protocol, plot, protocol_text(protocol, "%s %s", setting, values[i]),
                        (SubjectRequest){"edge", "gat-dqn", .set = {set}});
    }
}

static PlotLine device_sweep(Protocol *protocol, const Setup *setup, int row) {
    bool quick = protocol->reproduction->request.quick;
    PlotLine line = {.name = setup->rows[row].policy};
    for (int i = 0; i < COUNT_OF(DEVICE_COUNTS); i += quick ? 2 : 1) {
        int devices = DEVICE_COUNTS[i] / (quick ? QUICK_SHRINK : 1);
        const char *set = protocol_text(protocol, "devices.device.count=%d", devices);
        SubjectRequest request = {setup->scenario, line.name, {set}, .one_training = true};
        line.places[line.source_count] = devices;
        line.sources[line.source_count++].subject = protocol_subject(protocol, request);
    }
    return line;
}

static void add_figure(Protocol *protocol, const Setup *setup) {
    static const int SWEPT[] = {DELAY, DROPS, LINK_USE};
    PlotLine lines[ROW_COUNT];
    for (int i = 0; i < ROW_COUNT; i++)
        lines[i] = device_sweep(protocol, setup, i);
    for (int part = 0; part < COUNT_OF(SWEPT); part++) {
        const Measure *measure = &MEASURES[SWEPT[part]];
        Plot *plot = protocol_plot(
            protocol, &(Plot){protocol_text(protocol, "figure-%d%c", setup->figure, 'a' + part),
                              protocol_text(protocol, "Figure %d%c: %s, %s", setup->figure,
                                            'a' + part, measure->label, setup->label),
                              .x_label = "devices", .y_key = measure->key,
                              .y_label = measure->label, .y_unit = measure->unit});
        for (int i = 0; i < ROW_COUNT; i++)
            plot->lines[plot->count++] = lines[i];
    }
    Plot *plot =
        reward_plot(protocol, protocol_text(protocol, "figure-%dd", setup->figure),
                    protocol_text(protocol, "Figure %dd: reward, %s", setup->figure, setup->label));
    for (int i = 0; i < AGENT_ROWS; i++)
        add_reward_line(protocol, plot, setup->rows[i].policy,
                        (SubjectRequest){setup->scenario, .policy = setup->rows[i].policy});
}

static void shorten(Protocol *protocol) {
    const ReproduceRequest *request = &protocol->reproduction->request;
    if (request->quick) {
        protocol_preset(protocol, "devices.device.count=8");
        protocol_preset(protocol, "workload.duration=4 s");
    }
    for (int i = 0; i < COUNT_OF(AGENTS); i++) {
        if (request->quick)
            protocol_preset(protocol,
                            protocol_text(protocol,
                                          "agents.%s={episodes: 6, warm_up: 60, validations: 0}",
                                          AGENTS[i]));
        if (request->episodes)
            protocol_preset(protocol, protocol_text(protocol, "agents.%s.episodes=%d", AGENTS[i],
                                                    request->episodes));
    }
}

void lay_out_edge(Protocol *protocol) {
    protocol->probes.decision_time = true;
    shorten(protocol);
    for (int i = 0; i < COUNT_OF(SETUPS); i++)
        add_table_2(protocol, &SETUPS[i]);
    add_graph_test(protocol);
    add_sensitivity(protocol,
                    reward_plot(protocol, "figure-4a", "Figure 4a: gat-dqn by batch size"),
                    "batch_size", BATCH_SIZES, COUNT_OF(BATCH_SIZES));
    add_sensitivity(protocol,
                    reward_plot(protocol, "figure-4b", "Figure 4b: gat-dqn by learning rate"),
                    "learning_rate", LEARNING_RATES, COUNT_OF(LEARNING_RATES));
    for (int i = 0; i < COUNT_OF(SETUPS); i++)
        add_figure(protocol, &SETUPS[i]);
}
