#include "sim/arrivals.h"

#include <stdlib.h>
#include <string.h>

#include "base/agenda.h"

enum { CHUNK = 32 };

typedef struct {
    AgendaItem next; /* keyed by its next arrival */
    double switch_at;
    bool in_burst;
} BurstyLane;

/* The arrivals of one class, on all its lanes together. */
struct Source {
    const TaskClass *class;
    Random timing, sizes;
    Task pattern; /* its fields that never vary */
    bool only_work_varies;
    int64_t left; /* tasks */
    double end;   /* seconds */
    double time;  /* of the next task, or INFINITY */
    int lane;     /* of the next task, within the class */
    double clock; /* of the Poisson process; or the tick, counted from 0 */
    double gap;   /* mean seconds between tasks; or for bernoulli, -1 / ln(1 - p) */
    Period ticks;
    double tick_time;
    Agenda bursty;
    BurstyLane *lanes;
};

static double spell_length(Source *source, bool in_burst) {
    const Arrivals *arrivals = &source->class->arrivals;
    return (in_burst ? arrivals->burst_length : arrivals->calm_length) *
           random_exponential(&source->timing);
}

static double burst_share(const Arrivals *arrivals) {
    return arrivals->burst_length / (arrivals->burst_length + arrivals->calm_length);
}

static bool schedule_bursty(Source *source, BurstyLane *lane, double time) {
    const Arrivals *arrivals = &source->class->arrivals;
    double calm = arrivals->rate / (1 + burst_share(arrivals) * (arrivals->burst_ratio - 1));
    while (time < source->end) {
        time += random_exponential(&source->timing) /
                (lane->in_burst ? calm * arrivals->burst_ratio : calm);
        if (time < lane->switch_at)
            break;
        time = lane->switch_at;
        lane->in_burst = !lane->in_burst;
        lane->switch_at += spell_length(source, lane->in_burst);
    }
    return agenda_add(&source->bursty, &lane->next, time);
}

/* Moves on by `cells`, where the cells are every lane at every tick. */
static void skip_cells(Source *source, double cells) {
    double lane = source->lane + cells, lanes = source->class->lane_count;
    if (lane >= lanes) {
        double ticks = floor(lane / lanes);
        source->clock += ticks;
        source->tick_time = period_time(&source->ticks, source->clock);
        lane = lesser(greater(lane - ticks * lanes, 0), lanes - 1);
    }
    source->lane = (int)lane;
    source->time = source->tick_time;
}

ALWAYS_INLINE bool advance(Source *source, ArrivalProcess process) {
    const TaskClass *class = source->class;
    bool ok = true;
    switch (process) {
    case ARRIVALS_POISSON:
    case ARRIVALS_BATCHES:
        source->time = source->clock += source->gap * random_exponential(&source->timing);
        if (class->lane_count > 1)
            source->lane = random_below(&source->timing, class->lane_count);
        /* The points of a Poisson process in each period are a Poisson number. */
        if (process == ARRIVALS_BATCHES)
            source->time = period_round_down(&source->ticks, source->clock);
        break;
    case ARRIVALS_PERIODIC:
        skip_cells(source, 1);
        break;
    case ARRIVALS_BERNOULLI:
        skip_cells(source, 1 + (double)(int64_t)lesser(
                                   source->gap * random_exponential(&source->timing), 1e18));
        break;
    case ARRIVALS_BURSTY: {
        BurstyLane *lane = (BurstyLane *)agenda_take(&source->bursty);
        source->time = lane->next.key;
        source->lane = (int)(lane - source->lanes);
        ok = schedule_bursty(source, lane, source->time);
        break;
    }
    }
    if (source->left-- <= 0 || !(source->time < source->end))
        source->time = INFINITY;
    return ok;
}

static bool varies(const Distribution *distribution) {
    return distribution->kind != DISTRIBUTION_CONSTANT;
}

/* Draws every field but the work; with `all` false, only those that vary. */
static void draw_fields(const TaskClass *class, Random *random, bool all, Task *task) {
    if (all || varies(&class->cpu_share))
        task->cpu_share = distribution_draw(&class->cpu_share, random);
    if (all || varies(&class->data))
        task->data = distribution_draw(&class->data, random);
    if (all || varies(&class->result_data))
        task->result_data = distribution_draw(&class->result_data, random);
    if (all || varies(&class->deadline))
        task->deadline = distribution_draw(&class->deadline, random);
    if (all || varies(&class->memory))
        task->memory = (float)distribution_draw(&class->memory, random); /* as a trace keeps it */
    if (all || varies(&class->cores))
        task->cores =
            (int)lesser(greater(round(distribution_draw(&class->cores, random)), 1), INT32_MAX / 2);
}

ALWAYS_INLINE double draw_work(Source *source, const Task *task) {
    const TaskClass *class = source->class;
    return class->work_per_bit > 0 ? class->work_per_bit * task->data
                                   : distribution_draw(&class->work, &source->sizes);
}

static bool start_arrivals(Source *source, double length, Arena *arena) {
    const TaskClass *class = source->class;
    const Arrivals *arrivals = &class->arrivals;
    double tasks = ceil((double)class->tasks * length);
    source->left = class->tasks == INT64_MAX || tasks > 0x1p62 ? INT64_MAX : (int64_t)tasks;
    source->end = class->duration * length * (1 - 1e-12);
    source->time = INFINITY;
    if (!(arrivals->rate > 0))
        return true;
    source->gap = arrivals->process == ARRIVALS_BERNOULLI
                      ? -1 / log1p(-arrivals->probability)
                      : 1 / (arrivals->rate * class->lane_count);
    if (arrivals->every > 0)
        source->ticks = period_of(arrivals->every);
    if (arrivals->process == ARRIVALS_PERIODIC || arrivals->process == ARRIVALS_BERNOULLI)
        source->lane = -1;
    if (arrivals->process == ARRIVALS_BURSTY) {
        if (!(source->lanes = ARENA_NEW(arena, BurstyLane, class->lane_count)))
            return false;
        for (BurstyLane *lane = source->lanes; lane < source->lanes + class->lane_count; lane++) {
            lane->in_burst = random_uniform(&source->timing) < burst_share(arrivals);
            lane->switch_at = spell_length(source, lane->in_burst);
            if (!schedule_bursty(source, lane, 0))
                return false;
        }
    }
    return advance(source, arrivals->process);
}

static int device_in_turn(const Model *model, const TaskClass *class, int64_t turn) {
    int first = model->lane_owner[class->first_lane];
    int last = model->lane_owner[class->first_lane + class->lane_count - 1];
    return first + (int)(turn % (last - first + 1));
}

static inline void finish_task(Feed *feed, Task *task) {
    task->id = feed->made++;
    task->work *= feed->work_scale;
    if (feed->model->slot > 0)
        task->arrival = period_round_down(&feed->model->slots, task->arrival);
}

static void read_record(Feed *feed, Task *task) {
    const Model *model = feed->model;
    const Trace *trace = model->workload.trace;
    Source *source = feed->sources;
    int64_t i = feed->record++;
    *task = source->pattern;
    if (!source->only_work_varies)
        draw_fields(source->class, &source->sizes, false, task);
    task->arrival = trace->arrival[i];
    task->data = trace->data ? trace->data[i] : task->data;
    task->result_data = trace->result_data ? trace->result_data[i] : task->result_data;
    task->deadline = trace->deadline ? trace->deadline[i] : task->deadline;
    task->cpu_share = trace->cpu_share ? trace->cpu_share[i] : task->cpu_share;
    task->hint = trace->hint ? trace->hint[i] : 0;
    task->memory = trace->memory ? trace->memory[i] : task->memory;
    task->cores = trace->cores ? trace->cores[i] : task->cores;
    task->class_id = trace->class_id ? trace->class_id[i] : 0;
    task->node = trace->node ? trace->node[i] : NO_NODE;
    task->work = trace->size ? trace->size[i] : draw_work(source, task);
    if (trace->size && trace->size_is_duration)
        task->work *= model->mean_speed * task->cpu_share;
    task->work *= model->workload.trace_scale;
    if (trace->source || trace->lane) {
        int device = trace->source ? trace->source[i] : device_in_turn(model, source->class, i);
        int lane = trace->lane ? trace->lane[i] : feed->next_lane[device];
        feed->next_lane[device] = (lane + 1) % model->devices[device].lanes;
        task->lane = model->devices[device].first_lane + lane % model->devices[device].lanes;
    } else if (source->class->lane_count > 1) {
        task->lane += (int)(i % source->class->lane_count);
    }
    finish_task(feed, task);
}

/* Writes tasks from `task` up to `end`, and gives where it stopped; NULL if memory
 * ran out. `is_simple` is for one class with Poisson arrivals. */
ALWAYS_INLINE Task *generate(Feed *feed, Task *task, const Task *end, bool is_simple) {
    const bool has_one = is_simple || feed->model->workload.class_count == 1;
    for (; task < end; task++) {
        int class = has_one ? 0 : calendar_station(&feed->next_of_class);
        Source *source = &feed->sources[class];
        if (source->time == INFINITY)
            break;
        *task = source->pattern;
        task->arrival = source->time;
        task->lane += source->lane;
        if (!source->only_work_varies)
            draw_fields(source->class, &source->sizes, false, task);
        task->work = draw_work(source, task);
        finish_task(feed, task);
        if (!advance(source, is_simple ? ARRIVALS_POISSON : source->class->arrivals.process))
            return NULL;
        if (!has_one)
            calendar_set(&feed->next_of_class, class, source->time);
    }
    return task;
}

static Task *make_tasks(Feed *feed, Task *task, const Task *end) {
    const Workload *workload = &feed->model->workload;
    if (workload->trace) {
        for (; task < end && feed->record < feed->record_end; task++)
            read_record(feed, task);
        return task;
    }
    if (workload->class_count == 1 && workload->classes->arrivals.process == ARRIVALS_POISSON)
        return generate(feed, task, end, true);
    return generate(feed, task, end, false);
}

Status feed_fill(Feed *feed, Error *error) {
    size_t count = feed->tasks ? (size_t)(feed->end - feed->next) : 0, wanted = 0;
    if (count)
        memmove(feed->tasks, feed->next, count * sizeof(Task));
    do {
        if (count > MAX_TASKS_IN_SYSTEM)
            return error_input(error, "over %d tasks arrive at one instant", MAX_TASKS_IN_SYSTEM);
        wanted = count + CHUNK;
        if (!RESERVE(feed->tasks, feed->capacity, wanted))
            return error_memory(error);
        feed->next = feed->tasks;
        if (!(feed->end = make_tasks(feed, feed->tasks + count, feed->tasks + wanted)))
            return error_memory(error);
        count = (size_t)(feed->end - feed->tasks);
    } while (count == wanted && feed->end[-1].arrival <= feed->tasks->arrival);
    return STATUS_OK;
}

Status feed_create(Feed *feed, const Model *model, const Episode *episode, Arena *arena,
                   Error *error) {
    const Workload *workload = &model->workload;
    const Trace *trace = workload->trace;
    *feed = (Feed){.model = model,
                   .work_scale = episode->work_scale > 0 ? episode->work_scale : 1,
                   .sources = ARENA_NEW(arena, Source, workload->class_count),
                   .next_lane = ARENA_NEW(arena, int, model->device_count)};
    if (arena->failed || !calendar_create(&feed->next_of_class, workload->class_count, arena))
        return error_memory(error);
    if (trace) {
        feed->record = episode->first;
        feed->record_end = episode->count ? episode->first + episode->count : trace->count;
        if (feed->record < 0 || feed->record > feed->record_end || feed->record_end > trace->count)
            return error_input(error, "the trace has only %lld records", (long long)trace->count);
    }
    /* Seeds do not vary a trace, not even the fields that are drawn for it. */
    uint64_t seed = trace ? (uint64_t)episode->first : episode->seed;
    for (int i = 0; i < workload->class_count; i++) {
        const TaskClass *class = &workload->classes[i];
        Source *source = &feed->sources[i];
        *source = (Source){.class = class,
                           .timing = random_stream(seed, STREAM_WORKLOAD, 2 * (uint64_t)i),
                           .sizes = random_stream(seed, STREAM_WORKLOAD, 2 * (uint64_t)i + 1),
                           .pattern = {.class_id = i, .lane = class->first_lane, .node = NO_NODE}};
        draw_fields(class, &source->sizes, true, &source->pattern);
        source->only_work_varies = !varies(&class->cpu_share) && !varies(&class->data) &&
                                   !varies(&class->result_data) && !varies(&class->deadline) &&
                                   !varies(&class->memory) && !varies(&class->cores);
        if (!trace && !start_arrivals(source, episode->length > 0 ? episode->length : 1, arena))
            return error_memory(error);
        calendar_set(&feed->next_of_class, i, source->time);
    }
    return feed_fill(feed, error);
}

void feed_free(Feed *feed) {
    for (int i = 0; feed->sources && i < feed->model->workload.class_count; i++)
        agenda_free(&feed->sources[i].bursty);
    free(feed->tasks);
}
