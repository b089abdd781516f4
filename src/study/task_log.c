#include "study/task_log.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void task_log_begin(TaskLog *log, const Model *model, FILE *stream) {
    *log = (TaskLog){.model = model, .csv = {.stream = stream}};
    fputs("id,arrival,work,data,result_data,source,lane,deadline,cpu_share,cores,memory,class,hint,"
          "node,start,finish,response,outcome,held_for\n",
          stream);
}

static const char *node_name(const Model *model, int node) {
    return node == NO_NODE ? NULL : node == LOCAL_NODE ? "local" : model->nodes[node].name;
}

static void write_row(TaskLog *log, const Outcome *outcome) {
    const Model *model = log->model;
    const Workload *workload = &model->workload;
    const Task *task = &outcome->task;
    const Device *device = &model->devices[model->lane_owner[task->lane]];
    int64_t origin = workload->trace ? workload->trace->origin : 0;
    bool has_class = task->class_id >= 0 && task->class_id < workload->class_name_count;
    Csv *csv = &log->csv;
    csv_time(csv, task->id, 0);
    csv_time(csv, origin, task->arrival);
    csv_number(csv, task->work);
    csv_number(csv, task->data);
    csv_number(csv, task->result_data);
    csv_text(csv, model->has_devices ? device->name : NULL);
    csv_number(csv, model->has_devices ? (double)(task->lane - device->first_lane) : NAN);
    csv_number(csv, task->deadline);
    csv_number(csv, task->cpu_share);
    csv_number(csv, task->cores);
    /* A trace keeps memory and hints as floats, and a replay must write the same digits. */
    csv_number(csv, (float)task->memory);
    csv_text(csv, has_class ? workload->class_name[task->class_id] : NULL);
    csv_number(csv, task->hint > 0 ? (float)task->hint : NAN);
    csv_text(csv, node_name(model, task->node));
    csv_time(csv, origin, outcome->start);
    csv_time(csv, origin, outcome->finish);
    csv_number(csv, outcome->response);
    csv_text(csv, ending_name(outcome->ending));
    csv_number(csv, outcome->held_for > 0 ? outcome->held_for : NAN);
    csv_end_row(csv);
    log->next++;
}

static bool make_room(TaskLog *log, int64_t span) {
    int64_t capacity = log->capacity ? log->capacity : 256;
    while (capacity <= span)
        capacity *= 2;
    Outcome *waiting = calloc((size_t)capacity, sizeof *waiting);
    if (!waiting)
        return false;
    for (int64_t i = 0; i < capacity; i++)
        waiting[i].task.id = -1;
    for (int64_t i = 0; i < log->capacity; i++)
        if (log->waiting[i].task.id >= log->next)
            waiting[log->waiting[i].task.id & (capacity - 1)] = log->waiting[i];
    free(log->waiting);
    log->waiting = waiting;
    log->capacity = capacity;
    return true;
}

Status task_log_add(void *context, const Outcome *outcome, Error *error) {
    TaskLog *log = context;
    int64_t id = outcome->task.id;
    if (id - log->next >= log->capacity && !make_room(log, id - log->next))
        return error_memory(error);
    int64_t mask = log->capacity - 1;
    log->waiting[id & mask] = *outcome;
    while (log->waiting[log->next & mask].task.id == log->next)
        write_row(log, &log->waiting[log->next & mask]);
    if (ferror_unlocked(log->csv.stream))
        return error_failed(error, "the tasks could not be written: %s", strerror(errno));
    return STATUS_OK;
}

void task_log_free(TaskLog *log) {
    free(log->waiting);
    *log = (TaskLog){0};
}
