/* Where each device is, and how its signal fades. Both depend only on the seed, the time and the
 * task, so every policy meets the same. */
#include "sim/state.h"

/* A device's present stretch of road. It waits at `to` until it sets out again. */
typedef struct {
    Waypoint from, to;
    double sets_out;
    int next; /* on a track */
    Random random;
    double located_at;
    Origin origin;
} Leg;

struct Motion {
    Leg *legs; /* [devices] */
};

bool motion_create(Sim *sim) {
    const Model *model = sim->model;
    if (model->mobility.kind == MOBILITY_NONE && !model->network.radio.fading)
        return true;
    if (!(sim->motion = ARENA_NEW(&sim->arena, Motion, 1)) ||
        !(sim->motion->legs = ARENA_NEW(&sim->arena, Leg, model->device_count)))
        return false;
    for (int i = 0; i < model->device_count; i++) {
        const Device *device = &model->devices[i];
        Waypoint start = device->track_count ? device->track[0] : (Waypoint){0, device->position};
        sim->motion->legs[i] =
            (Leg){.from = start,
                  .to = start,
                  .sets_out = start.time,
                  .next = 1,
                  .random = random_stream(sim->options.episode.seed, STREAM_MOBILITY, (uint64_t)i),
                  .located_at = NAN,
                  .origin = {i, device->home, device->position, 1}};
    }
    view_set_locator(sim->view, motion_locate, sim);
    return true;
}

static double between(double low, double high, double share) {
    return low + (high - low) * share;
}

static void next_random_leg(const Mobility *mobility, Leg *leg) {
    Position from = leg->to.position, to;
    to.x = between(mobility->low.x, mobility->high.x, random_uniform(&leg->random));
    to.y = between(mobility->low.y, mobility->high.y, random_uniform(&leg->random));
    double speed = between(mobility->min_speed, mobility->max_speed, random_uniform(&leg->random));
    double seconds = hypot(to.x - from.x, to.y - from.y) / speed;
    leg->from = (Waypoint){leg->sets_out, from};
    leg->to = (Waypoint){leg->sets_out + seconds, to};
    leg->sets_out = seconds > 0 ? leg->to.time + mobility->pause : INFINITY;
}

static void next_track_leg(const Device *device, Leg *leg) {
    leg->from = leg->to;
    if (leg->next < device->track_count)
        leg->to = device->track[leg->next];
    leg->sets_out = leg->next++ < device->track_count ? leg->to.time : INFINITY;
}

static void move(const Model *model, Leg *leg, double now) {
    while (leg->sets_out <= now) {
        if (model->mobility.kind == MOBILITY_WAYPOINT)
            next_random_leg(&model->mobility, leg);
        else
            next_track_leg(&model->devices[leg->origin.device], leg);
    }
    double length = leg->to.time - leg->from.time;
    double share = length > 0 ? lesser((now - leg->from.time) / length, 1) : 1;
    leg->origin.position = (Position){between(leg->from.position.x, leg->to.position.x, share),
                                      between(leg->from.position.y, leg->to.position.y, share)};
    leg->origin.home = model_nearest_node(model, leg->origin.position);
    leg->located_at = now;
}

Origin motion_locate(void *context, const Task *task) {
    Sim *sim = context;
    const Model *model = sim->model;
    Leg *leg = &sim->motion->legs[model->lane_owner[task->lane]];
    if (model->mobility.kind != MOBILITY_NONE && leg->located_at != sim->now)
        move(model, leg, sim->now);
    Origin origin = leg->origin;
    if (model->network.radio.fading) {
        Random random = random_stream(sim->options.episode.seed, STREAM_RADIO, (uint64_t)task->id);
        origin.fade = random_exponential(&random);
    }
    return origin;
}
