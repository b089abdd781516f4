/* The known formats. A new CSV or JSON Lines one needs only a row here. */
#include "input/trace/layout.h"

#define COLUMN(role, ...) [ROLE_##role] = {.name = __VA_ARGS__}
#define OPTIONAL .optional = true
#define ALIBABA_STATUSES "Terminated,Running,Failed,Waiting,Ready,Cancelled,Interrupted,"

// clang-format off
const Layout LAYOUTS[] = {
    {"native", "CSV or JSON Lines with arrival, and work or duration", .kind = "native"},

    {"sacct", "Slurm's sacct --parsable2", "sacct", .syntax = &SACCT_SYNTAX},
    {"haproxy", "HAProxy's HTTP log", "haproxy", .syntax = &HAPROXY_SYNTAX},
    {"nginx", "nginx's access log, with $request_time", "nginx", .syntax = &NGINX_SYNTAX},
    {"swf", "the Standard Workload Format of parallel jobs", "swf", .syntax = &SWF_SYNTAX},

    {"azure-llm", "Azure LLM inference requests", "azure_llm",
     .column = {COLUMN(ARRIVAL, "TIMESTAMP"),
                COLUMN(INPUT_TOKENS, "ContextTokens"),
                COLUMN(OUTPUT_TOKENS, "GeneratedTokens")},
     .has_dates = true},

    {"azure-functions", "Azure Functions invocations, 2021", "azure_functions",
     .column = {COLUMN(FINISH, "end_timestamp"),
                COLUMN(DURATION, "duration"),
                COLUMN(GROUP, "app"),
                COLUMN(CLASS, "func")}},

    {"alibaba-2017", "Alibaba batch tasks, 2017", "alibaba",
     .column = {COLUMN(START, "create_timestamp"),
                COLUMN(FINISH, "modify_timestamp"),
                COLUMN(STATUS, "status"),
                COLUMN(CORES, "plan_cpu", .unit = 0.01, OPTIONAL)},
     .usable_status = "Terminated", .start_is_positive = true, .statuses = ALIBABA_STATUSES,
     .header = "create_timestamp,modify_timestamp,job_id,task_id,instance_num,status,plan_cpu,"
               "plan_mem,"},

    {"alibaba-2018", "Alibaba batch tasks, 2018", "alibaba",
     .column = {COLUMN(START, "start_time"),
                COLUMN(FINISH, "end_time"),
                COLUMN(STATUS, "status"),
                COLUMN(CLASS, "task_type"),
                COLUMN(CORES, "plan_cpu", .unit = 0.01, OPTIONAL)},
     .usable_status = "Terminated", .start_is_positive = true, .statuses = ALIBABA_STATUSES,
     .header = "task_name,instance_num,job_name,task_type,status,start_time,end_time,plan_cpu,"
               "plan_mem,"},

    {"alibaba-gpu", "Alibaba GPU cluster pods, 2023", "alibaba",
     .column = {COLUMN(ARRIVAL, "creation_time"),
                COLUMN(START, "scheduled_time"),
                COLUMN(FINISH, "deletion_time"),
                COLUMN(CORES, "cpu_milli", .unit = 0.001, OPTIONAL),
                COLUMN(MEMORY, "memory_mib", .unit = 8 << 20, OPTIONAL),
                COLUMN(CLASS, "qos", OPTIONAL)}},

    {"alibaba-genai", "Alibaba image generation requests, 2026", "alibaba",
     .column = {COLUMN(ARRIVAL, "gmt_create"),
                COLUMN(DURATION, "exec_time_seconds"),
                COLUMN(STATUS, "predict_status"),
                COLUMN(CLASS, "checkpoint_model_version_id", OPTIONAL),
                COLUMN(HINT, "num_images_per_prompt", OPTIONAL)},
     .usable_status = "SUCCEED", .has_dates = true},

    {"mooncake", "Mooncake LLM requests", "mooncake",
     .column = {COLUMN(ARRIVAL, "timestamp", .unit = 0.001),
                COLUMN(INPUT_TOKENS, "input_length"),
                COLUMN(OUTPUT_TOKENS, "output_length")}},

    {"raycloudsim", "RayCloudSim tasks", "raycloudsim",
     .column = {COLUMN(ARRIVAL, "GenerationTime"),
                COLUMN(DATA, "TaskSize"),
                COLUMN(WORK_PER_BIT, "CyclesPerBit"),
                COLUMN(DEADLINE, "DDL", OPTIONAL),
                COLUMN(SOURCE, "SrcName", OPTIONAL)}},
};
// clang-format on

const int LAYOUT_COUNT = COUNT_OF(LAYOUTS);

Names trace_formats(void) {
    return NAMES_OF(LAYOUTS);
}
