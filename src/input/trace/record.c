#include "input/trace/record.h"

#include <float.h>
#include <math.h>

#include "model/model.h"

/* Far above any real size, and low enough that sums and products stay finite. */
#define MOST 1e30

#define TIME(name)                                                                                 \
    { name, VALUE_TIME, QUANTITY_TIME, 0, -MOST, MOST, "a number or a date and time" }
#define AMOUNT(name, quantity)                                                                     \
    { name, VALUE_AMOUNT, quantity, 0, 0, MOST, "a number from 0 to 1e30" }
#define NAME(name)                                                                                 \
    { name, VALUE_NAME, QUANTITY_PLAIN, 0, 0, 0, "a name" }

const RoleInfo ROLES[ROLE_COUNT] = {
    [ROLE_ARRIVAL] = {"arrival", VALUE_TIME, QUANTITY_TIME, 0, -MOST, MOST,
                      "a number from 0, or a date and time"},
    [ROLE_WORK] = AMOUNT("work", QUANTITY_WORK),
    [ROLE_DATA] = AMOUNT("data", QUANTITY_DATA),
    [ROLE_RESULT_DATA] = AMOUNT("result_data", QUANTITY_DATA),
    [ROLE_DEADLINE] = {"deadline", VALUE_AMOUNT, QUANTITY_TIME, INFINITY, DBL_MIN, INFINITY,
                       "a time above 0, or empty for none"},
    [ROLE_CPU_SHARE] = {"cpu_share", VALUE_AMOUNT, QUANTITY_PLAIN, 1, 1 / MOST, 1,
                        "above 0 and at most 1"},
    [ROLE_HELD_FOR] = AMOUNT("held_for", QUANTITY_TIME),
    [ROLE_READY] = AMOUNT("ready", QUANTITY_TIME),
    [ROLE_QUEUED] = AMOUNT("queued", QUANTITY_TIME),
    [ROLE_RESPONSE] = {"response", VALUE_AMOUNT, QUANTITY_TIME, -1, 0, MOST, "a time from 0"},
    [ROLE_HINT] = AMOUNT("hint", QUANTITY_PLAIN),
    [ROLE_MEMORY] = AMOUNT("memory", QUANTITY_DATA),
    [ROLE_CORES] = {"cores", VALUE_AMOUNT, QUANTITY_PLAIN, 1, 1, INT32_MAX,
                    "a whole number from 1"},
    [ROLE_LANE] = {"lane", VALUE_AMOUNT, QUANTITY_PLAIN, 0, 0, MAX_LANES, "a whole number from 0"},
    [ROLE_CLASS] = NAME("class"),
    [ROLE_SOURCE] = NAME("source"),
    [ROLE_NODE] = NAME("node"),
    [ROLE_START] = TIME("start"),
    [ROLE_FINISH] = TIME("finish"),
    [ROLE_DURATION] = AMOUNT("duration", QUANTITY_TIME),
    [ROLE_WORK_PER_BIT] = AMOUNT("work_per_bit", QUANTITY_PLAIN),
    [ROLE_INPUT_TOKENS] = AMOUNT("input_tokens", QUANTITY_PLAIN),
    [ROLE_OUTPUT_TOKENS] = AMOUNT("output_tokens", QUANTITY_PLAIN),
    [ROLE_STATUS] = NAME("status"),
    [ROLE_GROUP] = NAME("group"),
};
