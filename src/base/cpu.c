#include "base/cpu.h"

#if defined(__x86_64__)
#include <xmmintrin.h>

static const uint64_t FLUSH = 0x8040; /* MXCSR: flush to zero, and denormals are zero */

static uint64_t current_mode(void) {
    return _mm_getcsr();
}

void cpu_restore_denormals(uint64_t mode) {
    _mm_setcsr((unsigned)mode);
}
#elif defined(__aarch64__)
static const uint64_t FLUSH = 1 << 24; /* FPCR.FZ */

static uint64_t current_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

void cpu_restore_denormals(uint64_t mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}
#else
static const uint64_t FLUSH = 0;

static uint64_t current_mode(void) {
    return 0;
}

void cpu_restore_denormals(uint64_t mode) {
    (void)mode;
}
#endif

uint64_t cpu_flush_denormals(void) {
    uint64_t mode = current_mode();
    cpu_restore_denormals(mode | FLUSH);
    return mode;
}
