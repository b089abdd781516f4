#include "serve/speeds.h"

#include <math.h>

#include "base/cpu.h"

/* Deviations of a logarithm: of a stated speed, of its change with each task, and the least that
 * is assumed of a size. */
static const double PRIOR = 0.1, DRIFT = 0.005, LEAST_NOISE = 0.1;
static const double JITTER = 0.002; /* seconds by which a measured time may be off */
static const double OUTLIER = 3;    /* deviations at which a surprise is cut */
static const double WIDEST = 4;     /* the greatest logarithm of a factor */
static const double MEMORY = 500;   /* tasks that the bias and the noise span */

Speeds speeds_create(int count, Arena *arena) {
    Speeds speeds = {.count = count, .of = ARENA_NEW(arena, Speed, count), .noise = 1};
    for (int i = 0; speeds.of && i < count; i++)
        speeds.of[i].variance = PRIOR * PRIOR;
    return speeds;
}

static double within(double value, double limit) {
    return greater(lesser(value, limit), -limit);
}

void speeds_learn(Speeds *speeds, int node, double now, double told, double measured) {
    if (!(told > 0 && measured > 0))
        return;
    Speed *speed = &speeds->of[node];
    double surprise = log(told / measured) - speeds->bias - speed->log_factor;
    double noise = greater(speeds->noise, LEAST_NOISE * LEAST_NOISE);
    double jitter = JITTER / greater(measured, measured * exp(surprise));
    double spread = noise + jitter * jitter, weight = noise / spread;
    if (speeds->samples > 0) {
        surprise = within(surprise, OUTLIER * sqrt(spread + speed->variance));
        speed->variance += DRIFT * DRIFT;
        double gain = speed->variance / (speed->variance + spread);
        speed->variance *= 1 - gain;
        speed->log_factor = within(speed->log_factor + gain * surprise, WIDEST);
        speeds->noise += (surprise * surprise - speeds->noise) * weight / (speeds->samples + 2);
    }
    speeds->samples = lesser(speeds->samples + weight, MEMORY);
    speeds->bias += surprise * weight / speeds->samples;
    speed->heard = now;
}

void speeds_settle(Speeds *speeds, double now, double elapsed, double patience) {
    double kept = exp(-elapsed / patience), mean = 0;
    for (int i = 0; i < speeds->count; i++) {
        Speed *speed = &speeds->of[i];
        if (now - speed->heard > patience) {
            speed->log_factor *= kept;
            speed->variance += (PRIOR * PRIOR - speed->variance) * (1 - kept);
        }
        mean += speed->log_factor / speeds->count;
    }
    for (int i = 0; i < speeds->count; i++)
        speeds->of[i].log_factor -= mean;
    speeds->bias += mean;
}

double speeds_factor(const Speeds *speeds, int node) {
    return exp(speeds->of[node].log_factor);
}
