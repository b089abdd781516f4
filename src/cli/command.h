/* A command of the program. Each file command_NAME.c defines `const Command command_NAME`, and the
 * build lists them. Parsing, help, the manual and shell completion all come from these tables. */
#pragma once

#include "input/scenario.h"
#include "report/sheet.h"
#include "study/compare.h"

typedef struct {
    int count;
    const char **items; /* [count] */
} TextList;

typedef enum {
    OPTION_FLAG,   /* bool */
    OPTION_TEXT,   /* const char * */
    OPTION_TEXTS,  /* TextList: the option may be repeated */
    OPTION_NAMES,  /* TextList: the same, and each value is split at commas */
    OPTION_INT,    /* int */
    OPTION_SEED,   /* uint64_t */
    OPTION_NUMBER, /* double */
    OPTION_TIME,   /* double: seconds, above 0 */
    OPTION_CHOICE, /* an int or enum: the index in `choices` */
} OptionType;

typedef struct {
    const char *name;  /* without its dashes */
    const char *value; /* what help calls it; shells complete FILE, DIR and POLICY */
    const char *help;
    OptionType type;
    char letter; /* of its short form, or 0 */
    bool required;
    size_t offset;
    double min, max;        /* of an OPTION_INT or OPTION_NUMBER */
    Names (*choices)(void); /* the only values allowed, or NULL; also for an OPTION_TEXT */
} Option;

/* The options that several commands share, as flags for Command.shared. */
enum {
    TAKES_POLICIES = 1 << 0,
    TAKES_SEEDS = 1 << 1,
    TAKES_TRAIN_SEEDS = 1 << 2,
    TAKES_BASELINE = 1 << 3,
    TAKES_HOLDOUT = 1 << 4,
    TAKES_TIME_LIMIT = 1 << 5,
    TAKES_SET = 1 << 6,
    TAKES_TRACE = 1 << 7,
    TAKES_TRACE_FORMAT = 1 << 8,
    TAKES_SEED = 1 << 9,
    TAKES_THREADS = 1 << 10,
    TAKES_FORMAT = 1 << 11,
    TAKES_TIMING = 1 << 12,
    TAKES_REPORT = 1 << 13,
    TAKES_SCENARIO = TAKES_SET | TAKES_TRACE | TAKES_TRACE_FORMAT,
    TAKES_COMPARISON = TAKES_POLICIES | TAKES_SEEDS | TAKES_TRAIN_SEEDS | TAKES_BASELINE |
                       TAKES_HOLDOUT | TAKES_TIME_LIMIT,
};

/* What the user asked for. It all lives until the command returns. */
typedef struct {
    TextList operands;
    TextList overrides, traces, policies;
    const char *trace_format;
    const char *report; /* a path, or NULL */
    /* --policies, --seed, --seeds, --train-seeds, --baseline, --holdout and --time-limit. */
    CompareOptions compare;
    Format format;
    bool timing;
    bool styled; /* stdout is a terminal that takes bold */
    /* --threads, Ctrl-C and SIGTERM, the progress bar and warnings. */
    Control control;
    /* As a shell would take it, without the options that cannot change a result. */
    const char *command_line;
    Arena *arena;
} Invocation;

typedef struct {
    const char *name;
    const char *summary;     /* one line */
    int order;               /* its place in the list of commands; compare has 10, list 90 */
    const char *usage;       /* what follows its name, such as "SCENARIO --policy POLICY" */
    const char *description; /* a paragraph */
    const char *example;     /* a command line that works as it stands; a test runs it */
    int min_operands, max_operands;
    unsigned shared;       /* TAKES_ flags */
    const Option *options; /* [option_count] its own, which fill `settings` */
    int option_count;
    size_t settings_size; /* they start zeroed */
    /* Writes results to stdout; main reports a failure to do so. */
    Status (*run)(const Invocation *call, const void *settings, Error *error);
} Command;

/* For a Command's initialiser: OWN_OPTIONS(OPTIONS, RunSettings). */
#define OWN_OPTIONS(table, Settings)                                                               \
    .options = (table), .option_count = COUNT_OF(table), .settings_size = sizeof(Settings)

/* The scenario `name` with --set and the trace options. */
ScenarioRequest scenario_request(const Invocation *call, const char *name);

/* Refuses now an output that could not be written later, or that is one of the command's inputs.
 * It leaves the path as it was. `path` and `scenario` may each be NULL. */
Status check_output(const Invocation *call, const Scenario *scenario, const char *path,
                    Error *error);
Status check_not_read(const Invocation *call, const Scenario *scenario, const char *path,
                      Error *error); /* the second half alone */

/* The same for --report, which also replaces only a page. */
Status check_report(const Invocation *call, const Scenario *scenario, Error *error);

/* Whether two paths lead to one file, which need not exist yet. Each may be NULL. */
bool same_file(const char *a, const char *b);

/* Takes the progress bar off the terminal. Call it before writing results. */
void clear_progress(const Invocation *call);

/* Writes a line to stderr, clear of the progress bar. */
PRINTF_LIKE(2) void tell(const Invocation *call, const char *format, ...);
