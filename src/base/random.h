/* Seeded random streams: xoshiro256++ (Blackman and Vigna), with ziggurat samplers. */
#pragma once

#include <stdint.h>

#include "base/cpu.h"

typedef struct {
    uint64_t state[4];
} Random;

/* Each source of chance has its own stream, so that none shifts another. */
typedef enum {
    STREAM_WORKLOAD,
    STREAM_FAULTS,
    STREAM_OBSERVATION,
    STREAM_POLICY,
    STREAM_LEARNER,
    STREAM_RADIO,
    STREAM_MOBILITY,
} Stream;

/* `index` tells apart the streams of one kind, such as those of each class or device. */
Random random_stream(uint64_t seed, Stream stream, uint64_t index);

/* Scoring seeds are at most this, which JSON readers hold exactly. */
#define MAX_SEED ((UINT64_C(1) << 53) - 1)

/* The run seeds of a training that was given `seed`. The two kinds never meet each other or a
 * scoring seed. */
uint64_t training_seed(uint64_t seed, uint64_t episode);
uint64_t validation_seed(uint64_t seed, uint64_t episode);

static inline uint64_t random_bits(Random *random) {
    uint64_t *s = random->state;
    uint64_t sum = s[0] + s[3];
    uint64_t result = ((sum << 23) | (sum >> 41)) + s[0];
    uint64_t shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = (s[3] << 45) | (s[3] >> 19);
    return result;
}

/* In [0, 1). */
static inline double random_uniform(Random *random) {
    return (double)(int64_t)(random_bits(random) >> 11) * 0x1p-53;
}

/* In 0 to count - 1. */
static inline int random_below(Random *random, int count) {
    return (int)(random_uniform(random) * count);
}

enum { ZIGGURAT_LAYERS = 256 };

/* Layers of equal area under a falling density (Marsaglia and Tsang, 2000). Layer 0 holds the
 * tail. Written once, before the first stream exists. */
typedef struct {
    double edge[ZIGGURAT_LAYERS + 1];
    double height[ZIGGURAT_LAYERS + 1];
} Ziggurat;

extern __attribute__((visibility("hidden"))) Ziggurat exponential_layers;
double exponential_beyond_core(Random *random, unsigned layer, double x);

/* Mean 1. */
static inline double random_exponential(Random *random) {
    uint64_t bits = random_bits(random);
    unsigned layer = bits % ZIGGURAT_LAYERS;
    double x = (double)(int64_t)(bits >> 11) * 0x1p-53 * exponential_layers.edge[layer];
    return UNLIKELY(x >= exponential_layers.edge[layer + 1])
               ? exponential_beyond_core(random, layer, x)
               : x;
}

double random_normal(Random *random); /* mean 0, deviation 1 */
