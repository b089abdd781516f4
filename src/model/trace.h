#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Recorded tasks, sorted by arrival. Only `arrival` is always there: any other column is NULL if
 * the file lacks it, and the workload's own setting is used instead. Units are those of Task. */
typedef struct {
    int64_t count;
    int64_t origin;      /* whole seconds on the file's clock at which the run's clock reads 0 */
    double *arrival;     /* [count] seconds after `origin` */
    double *size;        /* [count] work, or seconds if `size_is_duration` */
    double *data;        /* [count] */
    double *result_data; /* [count] */
    double *deadline;    /* [count] INFINITY for none */
    double *cpu_share;   /* [count] */
    double *held_for;    /* [count] seconds from arrival until it was sent to `node` */
    float *hint;         /* [count] */
    float *memory;       /* [count] */
    int32_t *cores;      /* [count] */
    int32_t *class_id;   /* [count] index into class_name */
    int32_t *source;     /* [count] device */
    int32_t *lane;       /* [count] lane within the device */
    int32_t *node;       /* [count] node, LOCAL_NODE or NO_NODE */
    int class_count;
    const char **class_name; /* [class_count] */
    bool size_is_duration;
} Trace;
