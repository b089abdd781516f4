/* The networks here are so small that a BLAS spends its time packing and dispatching. This kernel
 * reads its operands where they lie; bench/run_learning.sh times whole updates both ways. */
#include "nn/matrix.h"

#include "base/cpu.h"

enum { TALLEST = 8, WIDEST = 6 };

/* Clang would apply the hint before it knows the count, and needs none. */
#ifdef __clang__
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 8")
#endif
#define EACH(index, count) UNROLLED for (ptrdiff_t index = 0; index < (count); index++)

/* SSE2 or NEON. */
#define LANES 4
#define NAMED(name) name##4
#define TARGET
#include "nn/matrix_kernel.h"

#ifdef __x86_64__
#define LANES 8
#define NAMED(name) name##8
#define TARGET __attribute__((target("avx2,fma")))
#include "nn/matrix_kernel.h"
#endif

void matrix_product_baseline(const Product *product) {
    multiply4(product);
}

void matrix_product(const Product *product) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        multiply8(product);
        return;
    }
#endif
    multiply4(product);
}
