#include "base/random.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>

Ziggurat exponential_layers;
static Ziggurat normal_layers;
static pthread_once_t layers_built = PTHREAD_ONCE_INIT;

static double density(bool normal, double x) {
    return exp(normal ? -0.5 * x * x : -x);
}

static void stack_layers(Ziggurat *layers, bool normal, double tail_start, double tail_area) {
    double area = tail_start * density(normal, tail_start) + tail_area;
    layers->edge[0] = area / density(normal, tail_start);
    layers->edge[1] = tail_start;
    layers->height[1] = density(normal, tail_start);
    for (int i = 2; i < ZIGGURAT_LAYERS; i++) {
        layers->height[i] = layers->height[i - 1] + area / layers->edge[i - 1];
        double depth = -log(layers->height[i]);
        layers->edge[i] = normal ? sqrt(2 * depth) : depth;
    }
    layers->height[ZIGGURAT_LAYERS] = 1;
}

static void build_layers(void) {
    const double exponential_tail = 7.69711747013104972, normal_tail = 3.6541528853610088;
    stack_layers(&exponential_layers, false, exponential_tail, exp(-exponential_tail));
    stack_layers(&normal_layers, true, normal_tail, sqrt(M_PI_2) * erfc(normal_tail * M_SQRT1_2));
}

/* The SplitMix64 step: a bijection that scatters nearby values. */
static uint64_t scatter(uint64_t x) {
    x += UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

Random random_stream(uint64_t seed, Stream stream, uint64_t index) {
    pthread_once(&layers_built, build_layers);
    uint64_t key = scatter(scatter(scatter(seed) + stream) + index);
    Random random;
    for (int i = 0; i < 4; i++)
        random.state[i] = key = scatter(key);
    return random;
}

uint64_t training_seed(uint64_t seed, uint64_t episode) {
    return scatter(scatter(seed) + episode) >> 2 | UINT64_C(2) << 62;
}

uint64_t validation_seed(uint64_t seed, uint64_t episode) {
    return training_seed(seed, episode) | UINT64_C(3) << 62;
}

static bool under_density(Random *random, const Ziggurat *layers, bool normal, unsigned layer,
                          double x) {
    double low = layers->height[layer], high = layers->height[layer + 1];
    return low + random_uniform(random) * (high - low) < density(normal, x);
}

double exponential_beyond_core(Random *random, unsigned layer, double x) {
    if (layer == 0)
        return exponential_layers.edge[1] - log1p(-random_uniform(random));
    return under_density(random, &exponential_layers, false, layer, x) ? x
                                                                       : random_exponential(random);
}

static double normal_tail(Random *random, double start) {
    for (;;) {
        double beyond = random_exponential(random) / start;
        if (2 * random_exponential(random) > beyond * beyond)
            return start + beyond;
    }
}

double random_normal(Random *random) {
    const Ziggurat *layers = &normal_layers;
    for (;;) {
        uint64_t bits = random_bits(random);
        unsigned layer = bits % ZIGGURAT_LAYERS;
        double x = ((double)(int64_t)(bits >> 11) * 0x1p-52 - 1) * layers->edge[layer];
        if (!UNLIKELY(fabs(x) >= layers->edge[layer + 1]))
            return x;
        if (layer == 0)
            return copysign(normal_tail(random, layers->edge[1]), x);
        if (under_density(random, layers, true, layer, x))
            return x;
    }
}
