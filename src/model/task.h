#pragma once

#include <stdint.h>

enum { NO_NODE = -1, LOCAL_NODE = -2 };

/* A task as it arrives. */
typedef struct {
    int64_t id;         /* its place in the run's arrival order, from 0 */
    double arrival;     /* seconds */
    double work;        /* on each of its cores */
    double cpu_share;   /* in (0, 1]: it runs for work / (cpu_share * speed) */
    double data;        /* bits sent to the node */
    double result_data; /* bits sent back */
    double deadline;    /* seconds allowed from arrival, or INFINITY */
    double hint;        /* what is known of its size beforehand, or 0 */
    double memory;      /* bits held while it runs */
    int32_t cores;
    int32_t class_id; /* index into Workload.class_name */
    int32_t lane;     /* index over all devices' lanes; Model.lane_owner gives the device */
    int32_t node;     /* where a trace says that it ran, LOCAL_NODE or NO_NODE */
} Task;
