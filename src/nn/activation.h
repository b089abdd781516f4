/* Elementary functions without branches or calls, so that loops over them vectorise. Each is within
 * a few parts in a million. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "base/cpu.h"

typedef union {
    float value;
    uint32_t bits;
} FloatBits;

enum { MANTISSA_BITS = 23 };

/* Saturates beyond ±80. */
ALWAYS_INLINE float fast_exp(float x) {
    const float rounder = 0x1.8p23f; /* adding it leaves the nearest integer in the low bits */
    const FloatBits most = {80};
    FloatBits size = {
        fabsf(x)}; /* clamped as an integer, which compilers keep to one instruction */
    size.bits = size.bits < most.bits ? size.bits : most.bits;
    x = copysignf(size.value, x);
    FloatBits power = {x * 1.44269504f + rounder};
    float r = x - (power.value - rounder) * 0.693147181f;
    float square = r * r;
    FloatBits result = {
        (1 + r) + square * ((1.0f / 2 + r * (1.0f / 6)) + square * (1.0f / 24 + r * (1.0f / 120)))};
    result.bits += power.bits << MANTISSA_BITS;
    return result.value;
}

/* For finite x of at least 1. */
ALWAYS_INLINE float fast_log(float x) {
    const FloatBits root_half = {0.707106781f};
    FloatBits mantissa = {x};
    uint32_t power = (mantissa.bits - root_half.bits) >> MANTISSA_BITS;
    mantissa.bits -= power << MANTISSA_BITS;
    float s = (mantissa.value - 1) / (mantissa.value + 1), square = s * s;
    return (float)(int32_t)power * 0.693147181f +
           s * (2 + square * (2.0f / 3 + square * (2.0f / 5 + square * (2.0f / 7))));
}

ALWAYS_INLINE float sigmoid(float x) {
    return 1 / (1 + fast_exp(-x));
}

ALWAYS_INLINE float fast_tanh(float x) {
    return 1 - 2 / (1 + fast_exp(2 * x));
}
