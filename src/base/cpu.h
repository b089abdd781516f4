/* What depends on the processor. */
#pragma once

#include <stdint.h>

/* Compiles a function once per instruction set; the loader picks the best the machine has. */
#if defined(__x86_64__) && defined(__clang__) && !defined(SKEDGE_NO_CLONES)
#define VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#elif defined(__x86_64__) && !defined(SKEDGE_NO_CLONES)
#define VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORIZED
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline)) /* keeps a rare path out of a hot one */
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* One instruction each, where fmin and fmax are calls. They do not treat NaN specially. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

/* Makes this thread treat denormal numbers as zero, which decaying optimiser moments otherwise
 * slow a hundredfold. Returns the mode to restore, since the thread may be the caller's. */
uint64_t cpu_flush_denormals(void);
void cpu_restore_denormals(uint64_t mode);
